"""URLs, e-mail addresses, handles and hashtags: each is one token, whose case matters."""

import regex

# Scripts without spaces give no sign of where an address ends, so it has none of their letters.
_PART = r"[[\w]--[\p{Line_Break=SA}\p{ea=W}\p{ea=F}\p{ea=H}]]"
_IN_URL = rf"(?: [{_PART}\-.~:/?\#@!$&*+,;=%] | \( {_PART}* \) )"
ADDRESS = regex.compile(
    rf"""(?<! {_PART} ) (?:
        (?: [A-Za-z]{{2,9}}:// | (?i:www)\. | (?:[A-Za-z0-9-]{{1,63}}\.){{1,5}} [a-z]{{2,9}}/ )
            {_IN_URL}* (?<= [{_PART}/=)] )
      | [{_PART}.+\-]{{1,64}} @ [{_PART}\-]+ (?: \. [{_PART}\-]+ )+
      | (?<!&) [@\#] \d*+ {_PART}+ (?: @ {_PART}+ (?: \. {_PART}+ )+ )?
    )""",
    regex.V1 | regex.VERBOSE,
)
SIGN = regex.compile(r"[@#/]|(?i:www)\.")
"""Every address has one of these, and searching for them is far quicker."""


def is_address(token: str) -> bool:
    return not token.isalnum() and bool(SIGN.search(token) and ADDRESS.fullmatch(token))
