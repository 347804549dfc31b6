"""Tenir les clés d'API hors de tout ce qui s'affiche."""

import re

_FORME_D_UNE_CLE = re.compile(r"AIza[\w-]{20,}|\bsk-[\w-]{20,}|\bya29\.[\w.-]{20,}")
_cles_en_service: set[str] = set()


def proteger(cle: str) -> str:
    """Renvoie la clé, que `masquer` reconnaîtra désormais."""
    if len(cle) >= 8:  # plus courte, c'est un mot de complaisance, comme « ollama »
        _cles_en_service.add(cle)
    return cle


def masquer(texte: str) -> str:
    """Le texte, sans les clés que le cours a données à un modèle."""
    for cle in tuple(_cles_en_service):
        texte = texte.replace(cle, "[clé masquée]")
    return texte


def masquer_toute_cle(texte: str) -> str:
    """Pour un message d'erreur : masque aussi ce qui a seulement la forme d'une clé."""
    return _FORME_D_UNE_CLE.sub("[clé masquée]", masquer(texte))
