"""Leçon 20 : fichiers et artefacts."""

import codecs
import csv
import io
from typing import Any

from google.adk.artifacts import InMemoryArtifactService
from google.adk.sessions import InMemorySessionService
from google.genai import types

from atelier.auteur import Epreuve, Table, montrer, validation

BOIS = ["noyer", "frêne", "sapin", "merisier", "mélèze", "cèdre", "tilleul", "chêne", "bouleau"]


def _piece(octets: bytes, mime: str = "image/png", nom: str | None = None) -> types.Part:
    return types.Part(inline_data=types.Blob(data=octets, mime_type=mime, display_name=nom))


@validation("peser-les-pieces")
async def pesee(e: Epreuve) -> None:
    fonction = e.fonction("peser")
    a, b, c = e.alea.sample(range(100, 9000), 3)
    image, texte = _piece(e.alea.randbytes(a), nom="a.png"), types.Part(text="Voici la pièce.")
    pdf, accents = _piece(bytes(b), "application/pdf"), _piece("é".encode() * c, "text/csv")
    lien = types.Part.from_uri(file_uri="gs://fictif/a.pdf", mime_type="application/pdf")
    demande = types.Part.from_function_call(name="lire", args={"nom": "a.png"})
    retour = types.Part.from_function_response(name="lire", response={"data": "abc"})
    homonyme = _piece(bytes(b), nom="a.png")

    def message(*parties: types.Part, role: str = "user") -> types.Content:
        return types.Content(role=role, parts=list(parties))

    cas: Table = [
        (f"Avec une image de {a} octets", [message(image)], a),
        ("Avec un texte, puis une image", [message(texte, image)], a),
        ("Avec deux fichiers autour d'un texte", [message(image, texte, pdf)], a + b),
        ("Avec trois messages", [message(image), message(texte), message(pdf)], a + b),
        ("Avec un CSV plein d'accents", [message(accents)], 2 * c),
        ("Avec un fichier joint trois fois", [message(image, image), message(image)], 3 * a),
        ("Avec deux fichiers de même nom", [message(image, homonyme)], a + b),
        ("Avec une image dans un message du modèle", [message(image, role="model")], a),
        ("Avec un fichier vide, puis un autre", [message(_piece(b""), pdf)], b),
        ("Avec l'adresse d'un fichier, sans ses octets", [message(lien, image)], a),
        (
            "Avec un appel d'outil et son résultat",
            [message(demande, role="model"), message(retour)],
            0,
        ),
        ("Quand `parts` vaut `None`", [message(pdf), types.Content(), message(image)], a + b),
        ("Avec un message sans partie", [message(), message(image)], a),
        ("Sans aucun message", [], 0),
    ]
    await e.table_de_fonction(fonction, cas)


@validation("restaurer-une-version")
async def restauration(e: Epreuve) -> None:
    outil = e.fonction("restaurer")
    nom, autre = (f"{bois.capitalize()} 2.csv" for bois in e.alea.sample(BOIS, 2))
    un, deux, trois = (
        _piece(bois.encode("cp1252"), "text/csv", nom) for bois in e.alea.sample(BOIS, 3)
    )
    image, note = _piece(e.alea.randbytes(40)), types.Part(text="Une note.")
    lien = types.Part.from_uri(file_uri="gs://fictif/a.pdf", mime_type="application/pdf")

    async def ouvrir(sessions: InMemorySessionService, qui: str) -> dict[str, Any]:
        session = await e.faire_appeler(outil, [], service=sessions, utilisateur=qui).session()
        return {"app_name": session.app_name, "user_id": qui, "session_id": session.id}

    async def jouer(
        depart: list[types.Part], demandes: list[int], nom: str = nom, qui: str = "malo"
    ) -> None:
        """Chaque demande est un tour. Un autre fichier et une autre session servent de témoins."""
        service, sessions = InMemoryArtifactService(), InMemorySessionService()
        ici, ailleurs = await ouvrir(sessions, "camille"), await ouvrir(sessions, qui)
        reprise = {"service": sessions, "utilisateur": "camille", "session_id": ici["session_id"]}
        for partie in (note, image):
            await service.save_artifact(**ici, filename=autre, artifact=partie)
            await service.save_artifact(**ailleurs, filename=nom, artifact=partie)
        for partie in depart:
            await service.save_artifact(**ici, filename=nom, artifact=partie)
        attendues = list(depart)
        for version in demandes:
            arguments = {"nom": nom, "version": version}
            trace = await e.executer(outil, arguments, artifact_service=service, **reprise)
            [resultat] = trace.resultats
            if version in range(len(attendues)):
                e.egal(
                    e.champ(resultat, "version"), len(attendues), "votre outil annonce la version"
                )
                attendues.append(attendues[version])
            else:
                erreur = e.champ(resultat, "erreur")
                phrase = isinstance(erreur, str) and erreur.strip()
                e.exiger(phrase, f"`erreur` vaut {montrer(erreur)}", "une phrase")
            for fichier, parties in [(nom, attendues), (autre, [note, image])]:
                numeros = await service.list_versions(**ici, filename=fichier)
                e.egal(numeros, [*range(len(parties))], f"les versions de « {fichier} » sont")
                for numero, partie in enumerate(parties):
                    lue = await service.load_artifact(**ici, filename=fichier, version=numero)
                    quoi = f"la version {numero} de « {fichier} » contient"
                    e.egal(_decrire(lue), _decrire(partie), quoi)
            noms = set(await service.list_artifact_keys(**ici)) - {nom, autre}
            e.exiger(not noms, f"votre outil crée aussi {montrer(noms)}", "aucun autre fichier")

    varies = [image, note, _piece(b""), un]
    cas: Table = [
        ("Avec la version 1, sur trois", [un, deux, trois], [1]),
        ("Avec la version 0, sur trois", [un, deux, trois], [0]),
        ("Avec la seule version, qui est aussi la dernière", [un], [0]),
        ("Quand la dernière version a déjà le même contenu", [un, deux, un], [0, 0]),
        ("Quand le tour suivant demande la copie, puis une autre", [un, deux], [0, 2, 1]),
        ("Avec une image, une partie de texte, puis un fichier vide", varies, [0, 1, 2]),
        ("Avec l'adresse d'un fichier, sans ses octets", [lien, un], [0]),
        ("Avec un nom qui commence par `user:`", [un, deux], [0], f"user:{nom}"),
        ("Avec la version 2, puis -1, quand seules 0 et 1 existent", [un, deux], [2, -1]),
        ("Avec un fichier qui n'existe que chez un autre utilisateur", [], [0]),
        ("Avec un fichier qui n'existe que dans une autre session", [], [1], nom, "camille"),
    ]
    await e.table(jouer, cas)


def _decrire(partie: types.Part | None) -> object:
    if partie and (blob := partie.inline_data):
        return blob.data, blob.mime_type, blob.display_name
    if partie and (lien := partie.file_data):
        return lien.file_uri, lien.mime_type
    return partie and partie.text


@validation("ecrire-pour-un-tableur")
async def tableur(e: Epreuve) -> None:
    fonction = e.fonction("ecrire_le_csv")
    a, b, c = e.alea.sample(BOIS, 3)
    n = e.alea.randint(2, 999)

    async def relire(lignes: list[list[str]]) -> list[list[str]]:
        octets = e.du_type(await e.appeler(fonction, lignes), bytes, "des octets")
        debut = f"votre fichier commence par {montrer(octets[:12])}"
        e.exiger(octets.startswith(codecs.BOM_UTF8), debut, "le BOM de l'UTF-8")
        flux = io.StringIO(octets.decode("utf-8-sig", errors="replace"), newline="")
        return list(csv.reader(flux, delimiter=";"))

    anodines: Table = [
        ("Avec deux lignes de mots", [[a, b], [c, a]]),
        ("Avec des lettres accentuées ou non latines", [["Étagère", "œil", "Ωméga", "木 à 5 €"]]),
        ("Avec un `;` et des guillemets dans des cellules", [[f"{a};=1", f'{b} "brut", \\ ', c]]),
        ("Avec des sauts de ligne dans des cellules", [[f"{a}\n=1", f"{b}\r\n{c}", f"{a}\r"], [c]]),
        ("Avec des cellules vides", [["", a, ""], [""], ["", ""]]),
        ("Avec des nombres ordinaires", [[f"{n}", "0", f"-{n}", f"{n},50", "-0,5", "9" * 11]]),
        ("Avec des signes après une lettre", [[f"C-{n}", "a=1", "x", "l'eau", "a@b.example"]]),
        ("Avec des lignes inégales, répétées ou vides", [[a], [b, c, a], [], [a]]),
        ("Sans aucune ligne", []),
    ]
    a_proteger = [
        ("des formules", [f"={n}+1", "+A1", "-A1", "@SOMME(A1)", f'=SI(A1;"{a}";2)']),
        ("des formules précédées d'un blanc", [" =1", "\t=1", "\n=1"]),
        ("des formules qui commencent comme un nombre", [f"+{n}+1", f"-{n}-1"]),
        ("des codes qui perdraient des chiffres", [f"0{n}", "9" * 16]),
    ]
    cas: Table = [
        *((situation, lignes, lignes) for situation, lignes in anodines),
        *((f"Avec {s}", [[a], ligne], [[a], [f"'{x}" for x in ligne]]) for s, ligne in a_proteger),
        ("Avec une formule dans la première ligne", [["=A2", a]], [["'=A2", a]]),
    ]
    await e.table_de_fonction(relire, cas, quoi="votre fichier, relu, donne", intacts=True)
