import gc
import weakref

from rulewright.common.caching import one_class


def test_a_class_stays_the_same_while_it_is_used_and_is_freed_once_it_is_not():
    make = one_class(lambda name: type(name, (), {}))
    used, unused = make("Used"), weakref.ref(make("Unused"))
    for number in range(1_000):
        make(f"Typed{number}")
    gc.collect()
    assert (make("Used") is used, unused()) == (True, None)
