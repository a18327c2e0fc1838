"""Tell when two language codes are the same.

The Snakefile needs this, and under --use-conda it runs without langcodes.
"""

import re

# ISO 639-3 codes, and the older bibliographic ones, each with its two-letter equivalent.
_EQUIVALENTS = """
    afr:af amh:am ara:ar arb:ar asm:as aze:az bel:be ben:bn bod:bo bul:bg bur:my cat:ca ces:cs
    chi:zh cmn:zh cym:cy cze:cs dan:da deu:de div:dv dut:nl dzo:dz ell:el eng:en epo:eo est:et
    eus:eu fas:fa fin:fi fra:fr fre:fr ger:de gle:ga glg:gl gre:el guj:gu hau:ha heb:he hin:hi
    hrv:hr hun:hu hye:hy ind:id isl:is ita:it jpn:ja kan:kn kas:ks kat:ka kaz:kk khm:km kor:ko
    lao:lo lav:lv lit:lt mal:ml mar:mr mkd:mk mlt:mt mon:mn msa:ms mya:my nep:ne nld:nl nno:nn
    nob:nb nor:no npi:ne ori:or ory:or pan:pa per:fa pes:fa pol:pl por:pt pus:ps ron:ro rum:ro
    rus:ru san:sa sin:si slk:sk slv:sl snd:sd spa:es sqi:sq srp:sr swa:sw swe:sv tam:ta tel:te
    tgl:tl tha:th tir:ti tur:tr uig:ug ukr:uk urd:ur uzb:uz vie:vi yid:yi zho:zh zul:zu
"""
_TWO_LETTERS: dict[str, str] = dict(re.findall(r"(\w+):(\w+)", _EQUIVALENTS))


def base(code: str) -> str:
    """Return the bare language, in two letters if it is common: `pt-BR` and `por` give `pt`."""
    primary: str = re.split("[-_]", code.lower())[0]
    return _TWO_LETTERS.get(primary, primary)
