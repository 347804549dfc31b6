"""Reconnaître, dans `notes.csv`, des cases qui ont bougé : les lire inventerait des corrections."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from atelier.notation.decision.colonnes import A_REGARDER, REPERE, STATUT, Colonne
from atelier.notation.tableur.nombres import lire_nombre

_SEPARATEUR = re.compile(r"\s*[,;\t]\s*")


def titre_coupe(titre: str) -> bool:
    """Vrai pour « Total (/7 », qui était « Total (/7,5) »."""
    return bool(re.search(r"\(/\d+$", titre))


def ligne_coupee(lues: Mapping[Colonne, str], ecrites: Mapping[Colonne, str]) -> bool:
    """Compare une ligne à celle que nous avions écrite ; son repère a pu être effacé."""
    for colonne in (STATUT, A_REGARDER):
        debut = _SEPARATEUR.split(ecrites.get(colonne, ""))[0]
        changees = (lue for autre, lue in lues.items() if lue != ecrites.get(autre))
        ailleurs = debut and any(lue in (debut, ecrites[colonne]) for lue in changees)
        if ailleurs and not lues.get(colonne, "").startswith(debut):
            return True
    ancree = bool(lues.get(REPERE) or lues.get(STATUT))  # ce qui précède n'a alors pas bougé
    effaces = any(c.chiffree and ecrites.get(c) and not valeur for c, valeur in lues.items())
    if STATUT in lues and not ancree and effaces:  # toute la fin de la ligne a disparu
        return True
    suivantes = [*list(lues.values())[1:], ""]
    return any(
        _SEPARATEUR.split(ecrites.get(colonne, ""))[:2] == [valeur, suivante]
        for (colonne, valeur), suivante in zip(lues.items(), suivantes, strict=True)
        if suivante and not (colonne.chiffree and ancree)
    )


def ont_change_de_ligne(changements: Sequence[tuple[str, str]]) -> bool:
    """Vrai si, dans une colonne, les cases changées ont pris les valeurs les unes des autres.

    Un tri ou un décalage le font, même suivis de retouches. Chaque paire : avant, puis après.
    """
    avant = [_valeur(ecrite) for ecrite, _ in changements]
    apres = [_valeur(lue) for _, lue in changements]
    ecarts = {
        round(lue - ecrite, 2) if isinstance(ecrite, float) and isinstance(lue, float) else None
        for ecrite, lue in zip(avant, apres, strict=True)
    }
    if len(ecarts) == 1 and None not in ecarts:  # un point de plus à tous
        return False
    reprises = Counter(avant) & Counter(apres)
    del reprises[""]
    trou = "" in apres  # celui que laisse un décalage
    return bool(reprises) and (trou or 2 * reprises.total() >= len(changements))


def _valeur(case: str) -> float | str:
    nombre = lire_nombre(case)
    return case if nombre is None else float(nombre)
