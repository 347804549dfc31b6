"""Le programme que lance `lecteurs.py` : il reçoit un PDF, et écrit une ligne de JSON par page."""

import io
import json
import os
import sys
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

from pypdf import PageObject, PdfReader
from pypdf.constants import AnnotationFlag, FieldDictionaryAttributes
from pypdf.errors import FileNotDecryptedError, LimitReachedError
from pypdf.generic import DictionaryObject, StreamObject, create_string_object, is_null_or_none


def se_limiter(duree: int, memoire: int) -> None:
    if sys.platform != "win32":
        import resource

        os.nice(5)
        # Le programme s'arrête ainsi de lui-même, si le serveur meurt avant lui.
        resource.setrlimit(resource.RLIMIT_CPU, (duree + 1, duree + 1))
        if sys.platform == "linux":
            resource.setrlimit(resource.RLIMIT_AS, (memoire, memoire))


def ecrire_les_pages(octets: bytes, caracteres: int, pages_max: int) -> None:
    pdf = PdfReader(io.BytesIO(octets))
    for numero, page in enumerate(pdf.pages[:pages_max]):
        lignes = [page.extract_text().strip(), *_saisies(page)]
        if numero == 0:
            lignes += _saisies_xfa(pdf)
        # Une police mal décrite donne des caractères que ni l'UTF-8 ni une base n'acceptent.
        texte = "\n".join(lignes).replace("\0", "").encode(errors="replace").decode().strip()
        print(json.dumps({"texte": texte, "pages": len(pdf.pages)}), flush=True)
        caracteres -= len(texte)
        if caracteres < 0:
            break


def _saisies(page: PageObject) -> Iterator[str]:
    """Les champs d'un formulaire et les commentaires, qui ne sont pas dans le texte de la page."""
    vus = set()
    for reference in page.annotations or []:
        note = reference.get_object()
        if not isinstance(note, DictionaryObject):
            continue
        if int(note.get("/F", 0)) & AnnotationFlag.HIDDEN:
            continue
        if note.get("/Subtype") == "/Widget":
            # Les boutons d'un même choix n'ont pas de nom : le champ est leur parent.
            champ = note if "/T" in note else note.get("/Parent", note).get_object()
            if id(champ) not in vus and (valeur := _valeur(note)):
                vus.add(id(champ))
                nom = _texte(note.get_inherited("/TU")) or _texte(note.get_inherited("/T"))
                yield f"[Champ « {nom} » : {valeur}]"
        elif note.get("/Subtype") != "/Popup" and (commentaire := _texte(note.get("/Contents"))):
            yield f"[Commentaire : {commentaire}]"


def _valeur(champ: DictionaryObject) -> str:
    genre, valeur = champ.get_inherited("/FT"), champ.get_inherited("/V")
    options = [option.get_object() for option in champ.get_inherited("/Opt") or []]
    if genre == "/Sig":
        return "signé, signature non vérifiée" if valeur else "non signé"
    if genre == "/Btn":
        return _etat_du_bouton(champ, options)
    # Une liste garde le code d'un choix, alors que la personne en a vu le libellé.
    libelles = {_texte(o[0]): _texte(o[-1]) for o in options if isinstance(o, list)}
    codes = map(_texte, valeur if isinstance(valeur, list) else [valeur])
    return ", ".join(libelles.get(code, code) for code in codes) or "non rempli"


def _etat_du_bouton(champ: DictionaryObject, options: list) -> str:
    if champ.get_inherited("/Ff", 0) & FieldDictionaryAttributes.FfBits.Pushbutton:
        return ""
    etat = _texte(champ.get_inherited("/V") or champ.get("/AS")).removeprefix("/")
    if etat in ("", "Off"):
        return "non coché"
    if etat.isdecimal() and int(etat) < len(options):
        etat = _texte(options[int(etat)])
    return f"coché ({etat})"


def _saisies_xfa(pdf: PdfReader) -> Iterator[str]:
    """Un formulaire XFA peut n'avoir aucun champ : ses valeurs sont dans un document XML."""
    if (donnees := (pdf.xfa or {}).get("datasets")) and not pdf.get_fields():
        for element in ElementTree.fromstring(donnees.strip()).iter():
            if valeur := (element.text or "").strip():
                yield f"[Champ « {element.tag.rpartition('}')[2]} » : {valeur}]"


def _texte(objet: Any) -> str:
    if is_null_or_none(objet):
        return ""
    objet = objet.get_object()
    if isinstance(objet, StreamObject):
        objet = create_string_object(objet.get_data())
    return "\n".join(str(objet).splitlines()).strip()


if __name__ == "__main__":
    caracteres, pages_max, duree, memoire = map(int, sys.argv[1:])
    se_limiter(duree, memoire)
    try:
        ecrire_les_pages(sys.stdin.buffer.read(), caracteres, pages_max)
    except (MemoryError, LimitReachedError):
        sys.exit(1)
    except FileNotDecryptedError:
        print(json.dumps({"erreur": "ce PDF est protégé. Demandez-le sans mot de passe."}))
    except Exception:  # sur un fichier abîmé, pypdf lève de tout
        print(json.dumps({"erreur": "ce PDF est abîmé. Demandez-en un autre."}))
