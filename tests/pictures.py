"""Pictures for tests."""

from io import BytesIO

from PIL import Image

from rulewright.common.pictures import Picture


def picture_file(format="PNG", size=(40, 20), colour="red", **options):
    """Its left half is that colour, and its right half blue."""
    image = Image.new("RGB", size, "blue")
    image.paste(colour, (0, 0, size[0] // 2, size[1]))
    image.save(file := BytesIO(), format, **options)
    return file.getvalue()


def give_picture(campaign, colour="red", actor=None):
    """The id of a new picture. It is already fit to keep, which spares starting a decoder."""
    data = picture_file("WEBP", colour=colour)
    with campaign.session(*filter(None, [actor])) as session:
        return session.keep_picture(Picture(40, 20, data, data))
