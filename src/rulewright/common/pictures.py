"""Pictures for handouts, portraits and the board: from a file as people have it, to what a campaign keeps."""

import sys
from pathlib import Path

from msgspec import Struct

from rulewright.common.errors import Invalid, TooBig

MAX_BYTES = 25_000_000
MAX_PIXELS = 50_000_000
MAX_MEMORY = 1_000_000_000
MAX_SECONDS = 60
SIDE, SMALL_SIDE = 2_560, 256
"""The longest side that is kept, and that of a thumbnail, in pixels."""
MEDIA_TYPE = "image/webp"

_NOT_A_PICTURE, _TOO_MANY_PIXELS = 10, 11
"""The decoder's exit statuses. Importing it would load Pillow into this process."""


class Picture(Struct, frozen=True):
    """Upright, scaled for screens, and saved as WebP with no metadata."""

    width: int
    height: int
    thumbnail: bytes
    data: bytes


def read_picture(data: bytes, name: str = "That file", side: int = SIDE) -> Picture:
    """A JPEG, PNG, WebP or HEIC. This waits for another process, perhaps for seconds, so hold no lock meanwhile."""
    import subprocess

    if len(data) > MAX_BYTES:
        raise too_long(name)
    decoder = Path(__file__).with_name("picture_decoder.py")
    command = [sys.executable, "-P", str(decoder), *map(str, (MAX_PIXELS, MAX_MEMORY, side, SMALL_SIDE))]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=MAX_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        raise TooBig(f"{name} took over {MAX_SECONDS} seconds to read. Save a smaller copy, as a JPEG.") from None
    if done.returncode == _NOT_A_PICTURE:
        raise Invalid(f"{name} is not a JPEG, PNG, WebP or HEIC picture. Save it as one, or take a screenshot.")
    if done.returncode == _TOO_MANY_PIXELS:
        raise TooBig(f"{name} is too large: the most is {MAX_PIXELS // 1_000_000} megapixels. Save a smaller copy.")
    if done.returncode:
        raise Invalid(f"{name} can't be read to its end, and may be damaged. Save it again, as a JPEG or PNG.")
    sizes, _, both = done.stdout.partition(b"\n")
    width, height, length = map(int, sizes.split())
    return Picture(width, height, thumbnail=both[length:], data=both[:length])


def too_long(name: str = "That file") -> TooBig:
    return TooBig(f"{name} is over {MAX_BYTES // 1_000_000} MB, the most for a picture. Save a smaller copy.")
