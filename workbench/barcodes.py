"""Barcodes are text. These are the rules for which spellings mean the same one."""

import re

VALID = "[0-9]{4,24}"
_VALID = re.compile(VALID)


def is_valid(barcode: object) -> bool:
    return isinstance(barcode, str) and _VALID.fullmatch(barcode) is not None


def upc_e_expansion(barcode: str) -> str | None:
    """The twelve digits that a zero-suppressed UPC-E stands for, if its check digit agrees."""
    significant = barcode.lstrip("0")
    code = significant.zfill(8)
    # A short number is taken for UPC-E only when it is spelled as one; too many would pass by chance.
    if len(code) != 8 or code[0] not in "01" or (len(significant) < 6 and len(barcode) != 8):
        return None
    system, digits, last, check = code[0], code[1:6], code[6], code[7]
    # The last digit says where the zeros were taken out.
    if last in "012":
        body = digits[:2] + last + "0000" + digits[2:]
    elif last in "34":
        body = digits[: int(last)] + "00000" + digits[int(last) :]
    else:
        body = digits + "0000" + last
    full = system + body + check
    odd_places, even_places = sum(map(int, full[::2])), sum(map(int, full[1::2]))
    if (3 * odd_places + even_places) % 10:
        return None
    return full
