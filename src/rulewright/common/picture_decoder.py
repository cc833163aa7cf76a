"""A program that makes a photograph fit for screens. `pictures.py` runs it, once for each picture.

Decoders are large bodies of C, and this one is fed anyone's bytes. So it has a process of its own, with a cap on
memory, and it imports nothing of Rulewright's.
"""

import sys
from contextlib import suppress
from io import BytesIO

from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

FORMATS = ("JPEG", "PNG", "WEBP", "HEIF")
NOT_A_PICTURE, TOO_MANY_PIXELS, DAMAGED = 10, 11, 12
"""Exit statuses."""


def for_screens(data: bytes, most_pixels: int, side: int) -> Image.Image:
    """Upright, in sRGB, no longer than `side`, and with nothing but its pixels."""
    image: Image.Image = Image.open(BytesIO(data), formats=FORMATS)
    if image.width * image.height > most_pixels:
        raise Image.DecompressionBombError
    profile = image.info.get("icc_profile")
    if image.mode.startswith("I"):  # 16 bits of grey, which `convert` would clip to white
        image = image.point(lambda level: level / 257).convert("L")
    elif image.mode not in ("RGB", "CMYK") or image.has_transparency_data:
        image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    image.thumbnail((side, side), Image.Resampling.LANCZOS, reducing_gap=1.5)
    image, mode = ImageOps.exif_transpose(image), "RGBA" if image.mode == "RGBA" else "RGB"
    with suppress(ImageCms.PyCMSError):  # a profile that doesn't fit is ignored, as browsers do
        if profile:
            plain = ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, BytesIO(profile), plain, outputMode=mode) or image
    return Image.frombytes(mode, image.size, image.convert(mode).tobytes())


def as_webp(image: Image.Image) -> bytes:
    image.save(file := BytesIO(), "WEBP", quality=80, method=2)
    return file.getvalue()


def main(most_pixels: int, most_memory: int, side: int, small_side: int) -> int:
    """Reads a file on standard input. Writes a line with its new size and length, the picture, and its thumbnail."""
    from pillow_heif import register_heif_opener

    register_heif_opener(thumbnails=False, depth_images=False, aux_images=False, decode_threads=1)
    Image.MAX_IMAGE_PIXELS = None  # ours is lower
    if sys.platform != "win32":
        import os
        import resource

        os.nice(10)
        with suppress(ValueError, OSError):  # a lower one is in force, or the system has no such limit
            resource.setrlimit(resource.RLIMIT_DATA, (most_memory, most_memory))
    try:
        image = for_screens(sys.stdin.buffer.read(), most_pixels, side)
    except UnidentifiedImageError:
        return NOT_A_PICTURE
    except (Image.DecompressionBombError, MemoryError):
        return TOO_MANY_PIXELS
    except Exception:  # each decoder has errors of its own
        return DAMAGED
    whole, size = as_webp(image), image.size
    image.thumbnail((small_side, small_side), Image.Resampling.LANCZOS)
    sys.stdout.buffer.write(b"%d %d %d\n" % (*size, len(whole)) + whole + as_webp(image))
    return 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
