"""Des octets au texte."""

import re

# Latin-1 accepte les cinq octets que Windows-1252 laisse sans caractère.
ENCODAGES = ("utf_16", "cp1252", "latin_1")
# Les vieux encodages d'un tableur, et les octets qui n'écrivent du français que dans chacun d'eux.
# Sur un fichier court ou peu accentué, charset-normalizer les prend l'un pour l'autre.
ACCENTS = {
    "cp1252": rb"\x80|(?<![A-Z])[\xe0\xe7-\xea\xee\xf4\xf9](?![A-Z])",
    "mac_roman": (
        rb"[\x83\x88\x8d-\x90\x9d\x9e]"  # É, à, ç, é, è, ê, ù, û
        rb"|[A-Za-z][\x89\x91\x94\x95\x99\x9f\xcf\xd5][a-z]"  # â, ë, î, ï, ô, ü, œ, ’ dans un mot
        rb"|[\d \xca]\xdb|[Nn\d]\xa1|\d\xca\d"  # 5 €, n°, 1 250
    ),
    "cp850": rb"[a-z]\x82|\x82t|[a-z]\x8a[a-z]",
}


def decoder(octets: bytes, encodages: tuple[str, ...] = ENCODAGES) -> str:
    """Le texte d'un fichier en UTF-8, avec ou sans BOM, ou dans l'un de ces encodages."""
    try:
        # Mis en concurrence avec d'autres, l'UTF-8 perd parfois : on lirait « chÃªne ».
        return octets.decode("utf-8-sig")
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes

        # Aucun encodage n'est écarté d'office, et des noms propres ne sont d'aucune langue.
        lectures = from_bytes(
            octets, cp_isolation=list(encodages), threshold=float("inf"), language_threshold=1
        )
        return str(lectures.best())


def decoder_une_piece(octets: bytes) -> str:
    """Comme `decoder`, pour un fichier venu de n'importe quel tableur. Dans le doute, `ValueError`."""
    texte = decoder(octets)
    if octets.endswith(texte.encode()) or b"\0" in octets:  # de l'UTF-8, ou de l'UTF-16
        return texte
    possibles = [nom for nom, accents in ACCENTS.items() if re.search(accents, octets)]
    if len(possibles) > 1:
        raise ValueError(
            f"son encodage est ambigu ({' ou '.join(possibles)}), et ses accents seraient faux. "
            "Enregistrez-le en UTF-8 (« CSV UTF-8 » dans un tableur), puis renvoyez-le."
        )
    return octets.decode(possibles[0], errors="replace") if possibles else texte
