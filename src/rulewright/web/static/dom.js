// Makes elements, and updates part of the page in place with Idiomorph, so that focus and typing survive.

export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

export const element = (tag, textContent = "", className = "") =>
  Object.assign(document.createElement(tag), { textContent, className });

const callbacks = {
  // A control keeps what was entered until the server draws it differently, and for as long as someone is typing in it.
  beforeNodeMorphed(old, fresh) {
    if (fresh.hasAttribute?.("data-stub")) return old.id !== fresh.id;
    if (old.isEqualNode(fresh) || old.hasAttribute?.("data-keep")) return false;
    if (old !== document.activeElement) return true;
    if (!old.id && (old.dataset.post !== fresh.dataset.post || old.dataset.open !== fresh.dataset.open)) old.blur();
    return !old.matches("textarea, input:not([type=checkbox], [type=radio])");
  },
  beforeAttributeUpdated: (name) => name !== "open",
};

/** Update the element with the same id. Its stubs stand for elements that stay as they are: see pages/fragments.py. */
export const update = (fresh) => Idiomorph.morph(document.getElementById(fresh.id), fresh, { callbacks });

export const morph = (old, fresh) => Idiomorph.morph(old, [...fresh.childNodes], { morphStyle: "innerHTML", callbacks });
