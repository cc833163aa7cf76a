"""Files as cameras and phones save them, and files that are no pictures."""

import struct
import sys
import zlib
from io import BytesIO

import pillow_heif
import pytest
from PIL import ExifTags, Image, ImageCms

from rulewright.common import picture_decoder, pictures
from rulewright.common.errors import Invalid, TooBig
from rulewright.common.pictures import read_picture
from tests.pictures import picture_file

pillow_heif.register_heif_opener()

RED, BLUE = (255, 0, 0), (0, 0, 255)


def near(colour):
    return pytest.approx(colour, abs=25)


def saved(image, format="PNG", **options):
    image.save(file := BytesIO(), format, **options)
    return file.getvalue()


def claiming(width, height):
    """A small PNG whose heading gives that size."""
    data = picture_file()
    heading = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + heading + struct.pack(">I", zlib.crc32(heading)) + data[33:]


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "HEIF"])
def test_a_photograph_is_turned_upright_and_scaled_and_loses_its_metadata(format):
    exif = Image.Exif()
    exif.update({ExifTags.Base.Orientation: 6, ExifTags.Base.Artist: "Where I live"})
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    given = picture_file(format, (600, 300), exif=exif.tobytes(), xmp=b"<x>Where I live</x>", icc_profile=profile)
    assert b"Where I live" in given
    picture = read_picture(given, side=400)
    whole, small = Image.open(BytesIO(picture.data)), Image.open(BytesIO(picture.thumbnail))
    assert (whole.size, (picture.width, picture.height), small.size) == ((200, 400), (200, 400), (128, 256))
    assert [whole.getpixel((100, down)) for down in (50, 350)] == [near(RED), near(BLUE)]
    assert b"Where I live" not in picture.data + picture.thumbnail
    assert not {"exif", "xmp", "icc_profile"} & {*whole.info, *small.info}


@pytest.mark.parametrize(
    ("given", "colour"),
    [
        (saved(Image.new("CMYK", (8, 8), (0, 255, 255, 0)), "JPEG"), RED),
        (saved(Image.new("I;16", (8, 8), 32_896)), (128, 128, 128)),
        (saved(Image.new("1", (8, 8), 1)), (255, 255, 255)),
        (saved(Image.new("LA", (8, 8), (50, 100))), (50, 50, 50, 100)),
        (saved(Image.new("P", (8, 8), RED), transparency=0), (*RED, 0)),
        (saved(Image.new("RGB", (8, 8), RED), icc_profile=b"not a profile"), RED),
        (saved(Image.new("RGB", (8, 8), RED), save_all=True, append_images=[Image.new("RGB", (8, 8), BLUE)]), RED),
    ],
    ids=["for print", "16 bits", "1 bit", "see-through grey", "palette", "spoilt profile", "animated"],
)
def test_colours_and_transparency_are_kept(given, colour):
    image = picture_decoder.for_screens(given, 100, 100)
    assert (image.size, image.getpixel((4, 4))) == ((8, 8), near(colour))


@pytest.mark.parametrize(
    ("given", "error", "says"),
    [
        (b'<svg xmlns="http://www.w3.org/2000/svg"/>', Invalid, "is not a JPEG, PNG, WebP or HEIC"),
        (picture_file("GIF"), Invalid, "is not a JPEG, PNG, WebP or HEIC"),
        (picture_file("JPEG", (600, 300))[:-900], Invalid, "may be damaged"),
        (claiming(10_000, 5_001), TooBig, "50 megapixels"),
        (bytes(pictures.MAX_BYTES + 1), TooBig, "over 25 MB"),
    ],
    ids=["drawing", "other format", "cut short", "too many pixels", "too long"],
)
def test_a_refusal_names_the_file_and_the_cause(given, error, says):
    with pytest.raises(error, match=f"^map.png .*{says}"):
        read_picture(given, "map.png")


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the cap.")
def test_decoding_has_a_cap_on_memory(monkeypatch):
    monkeypatch.setattr(pictures, "MAX_MEMORY", 100_000_000)
    assert read_picture(picture_file()).width == 40
    with pytest.raises(TooBig, match="too large"):
        read_picture(claiming(7_000, 7_000))
