"""A phone in WebKit. These tests are left out of the default run: `make webkit` installs what they need."""

import pytest

from tests.portability.phone import Phone


@pytest.fixture
def phone(tmp_path):
    """An error in a page's scripts fails the test. What the screen showed last is kept in the test's folder."""
    phone = Phone(tmp_path / "settings")
    try:
        yield phone
        phone.driver.save_screenshot(str(tmp_path / "phone.png"))
        assert phone.errors == []
    finally:
        phone.driver.quit()
