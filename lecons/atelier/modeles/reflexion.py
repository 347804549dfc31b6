"""Tenir hors de la réponse le raisonnement qu'un modèle écrit entre balises."""

import re

_OUVRANTES = ("<think>", "<thinking>", "[THINK]")
# Une balise entre accents graves est une balise dont la réponse parle.
_OUVRANTE = r"(?<!`)(?:<think(?:ing)?>|\[THINK\])"
_FERMANTE = r"(?<!`)(?:</think(?:ing)?>|\[/THINK\])"
_BLOC = re.compile(rf"{_OUVRANTE}.*?{_FERMANTE}\s*", re.DOTALL)
# Certains gabarits ouvrent la balise eux-mêmes : le modèle n'écrit que la fermante.
_SANS_OUVRANTE = re.compile(rf"\A.*?{_FERMANTE}\s*", re.DOTALL)
_INACHEVE = re.compile(rf"\A\s*{_OUVRANTE}.*", re.DOTALL)


def sans_reflexion(texte: str) -> str:
    """La réponse seule ; vide si le modèle n'a fait que réfléchir."""
    reponse = _INACHEVE.sub("", _SANS_OUVRANTE.sub("", _BLOC.sub("", texte)))
    return texte if reponse == texte else reponse.lstrip()


def debut_certain(texte: str) -> str:
    """Pour un flux : ce qui peut déjà s'afficher, sans la balise qui s'ouvre peut-être à la fin."""
    visible = re.split(_OUVRANTE, sans_reflexion(texte), maxsplit=1)[0].lstrip()
    debuts = [b[:n] for b in _OUVRANTES for n in range(1, len(b)) if visible.endswith(b[:n])]
    return visible.removesuffix(max(debuts, key=len, default=""))
