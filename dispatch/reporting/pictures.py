"""Uploads become pictures of our own making: small, upright and without their metadata."""

import io

from PIL import Image, ImageOps

from data.reporting.reports import Pictures
from dispatch.core.errors import DispatchError

UPLOAD_BYTES = 12_000_000
UPLOAD_PIXELS = 52_000_000

_PHOTO_SIDE, _SIGNATURE_SIDE = 1280, 800
_FORMATS = "JPEG", "PNG", "WEBP"


def encoded_anew(signature: bytes | None, photo: bytes | None) -> Pictures:
    return Pictures(
        _encoded(_decoded(signature, "signature", _SIGNATURE_SIDE).convert("L"), "PNG")
        if signature
        else None,
        _encoded(_decoded(photo, "photo", _PHOTO_SIDE), "JPEG") if photo else None,
    )


def _decoded(upload: bytes, what: str, side: int) -> Image.Image:
    """On white, with nothing of the upload but its pixels."""
    try:
        with Image.open(io.BytesIO(upload), formats=_FORMATS) as image:
            if image.width * image.height > UPLOAD_PIXELS:
                raise Image.DecompressionBombError
            image.thumbnail((side, side))
            upright = ImageOps.exif_transpose(image).convert("RGBA")
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise DispatchError(f"The {what} has more than {UPLOAD_PIXELS // 10**6} million pixels.") from None
    except (OSError, ValueError, SyntaxError):
        raise DispatchError(f"The {what} is not a whole JPEG, PNG or WebP picture.") from None
    plain = Image.new("RGB", upright.size, "white")
    plain.paste(upright, mask=upright)
    return plain


def _encoded(image: Image.Image, format: str) -> bytes:
    file = io.BytesIO()
    image.save(file, format)
    return file.getvalue()
