"""Leçon 08 : le format des skills et un chargeur maison."""

import json
import sys
from pathlib import Path

import skills_ref
from google.adk.skills import load_skill_from_dir, load_skill_from_markdown

from atelier.bac_a_sable import run_confined
from atelier.exercices import Epreuve, validation
from atelier.exercices.epreuve import montrer

from ._fichiers import decor

SUJETS = ["mutuelle", "parking", "cantine", "badge", "formation", "outillage", "vestiaire"]


@validation("skill-entete")
async def entete(e: Epreuve) -> None:
    rediger = e.fonction("rediger")
    nom, n = e.alea.choice(SUJETS), e.alea.randint(2, 99)
    corps = f"# Étape {n}\n\nRéponds poliment."
    for description in [
        f"Répond aux questions sur le service {n}.",
        f"À utiliser quand : le poste {n} sonne.",
        f"Réserve la salle #{n}.",
        f'Gère l\'option "confort" : niveau {n}.',
    ]:
        with e.cas(f"Avec la description « {description} »"):
            texte = await e.appeler(rediger, nom, description, corps)
            e.exiger(isinstance(texte, str), f"votre fonction renvoie {montrer(texte)}", "un texte")
            try:
                skill = load_skill_from_markdown(texte)
            except ValueError:
                e.refuser(
                    f"un lecteur strict refuse {montrer(texte)}",
                    "un en-tête YAML valide, avec `name` et `description`, entre deux lignes `---`",
                )
            e.egal(skill.description.strip(), description, "la description relue est")
            e.egal(skill.name, nom, "le nom relu est")
            e.egal(skill.instructions, corps, "le corps relu est")


@validation("skill-liens-morts")
async def liens_morts(e: Epreuve) -> None:
    fonction = e.fonction("liens_morts")
    a, b, c = e.alea.sample(SUJETS, 3)
    fiche, script = f"references/{a}.md", f"scripts/{b}.py"
    absents = [f"assets/{c}-2.json", f"references/rh/{c}.md", f"scripts/{a}.sh"]
    with decor({fiche: "", script: ""}) as dossier:
        for corps, attendu in [
            (f"Lis `{fiche}`, puis réponds `oui` ou `et/ou`.", []),
            (f"Lis `{absents[1]}` et `{fiche}`.", [absents[1]]),
            (f"Exécute `{script} --n 3`, puis `{absents[2]} 12`.", [absents[2]]),
            (", ".join(f"`{chemin}`" for chemin in absents[::-1] * 2), absents),
        ]:
            with e.cas(f"Dans un skill qui contient {fiche} et {script}, pour « {corps} »"):
                e.egal(await e.appeler(fonction, corps, dossier), attendu)


@validation("skill-chercher")
async def chercher(e: Epreuve) -> None:
    fonction = e.fonction("chercher")
    a, b, c, d = e.alea.sample(SUJETS, 4)
    une, deux, trois = (
        f"Voir {a}, poste {e.alea.randint(10, 99)}.",
        f"{b.upper()} fermé",
        f"Où : {c}",
    )
    fichiers = {
        "rh/SKILL.md": f"Le corps parle de {d}.",
        "rh/references/guide.md": f"# Guide\n{une}\n{deux}\n",
        "rh/references/sites/lille.md": f"{trois}\n",
        "rh-prive/secret.md": f"SECRET {a}\n",
    }
    with decor(fichiers) as racine:

        async def essayer(mot: str, attendu: list[str]) -> None:
            lignes = await e.appeler(fonction, racine / "rh", mot)
            e.exiger("SECRET" not in str(lignes), "votre fonction lit un fichier hors du skill")
            if isinstance(lignes, list):
                lignes = [str(ligne).rstrip("\n") for ligne in lignes]
            e.egal(lignes, attendu)

        for situation, mot, attendu in [
            (f"Pour « {a} »", a, [une]),
            (f"Pour « {b.title()} », écrit en majuscules dans le fichier", b.title(), [deux]),
            (f"Pour « {c} », qui est dans un sous-dossier", c, [trois]),
            (f"Pour « {d} », qui n'est que dans `SKILL.md`", d, []),
        ]:
            with e.cas(situation):
                await essayer(mot, attendu)
        (racine / "rh/references/annexe.md").symlink_to(racine / "rh-prive/secret.md")
        with e.cas(
            "Avec un lien vers un dossier voisin", "ce lien ignoré, et les autres fichiers lus"
        ):
            await essayer(a, [une])


def _verifier_le_format(e: Epreuve, dossier: Path) -> None:
    with e.cas("Au chargement", "un `SKILL.md` valide, dont `name` vaut `frais-de-livraison`"):
        e.exiger(
            not (dossier / "SKILL.md").read_text(encoding="utf-8")[:1].isspace(),
            "`SKILL_MD` commence par un saut de ligne ou une espace",
            "`---` dès le premier caractère, juste après les guillemets ouvrants",
        )
        if erreurs := skills_ref.validate(dossier):
            e.refuser(f"`skills_ref` refuse le skill : {erreurs[0].splitlines()[0]}")
        skill = load_skill_from_dir(dossier)
        e.exiger(
            "livr" in skill.description.lower(),
            f"le modèle lirait {montrer(skill.description)} dans le catalogue",
            "une description qui parle de livraison",
        )
        e.exiger(
            "scripts/livraison.py" in skill.instructions,
            "le corps ne dit pas quel script exécuter",
            "un corps qui cite `scripts/livraison.py`",
        )


@validation("skill-livraison", delai=10)
async def livraison(e: Epreuve) -> None:
    fichiers = {
        "frais-de-livraison/SKILL.md": e.valeur("SKILL_MD", str, "un texte"),
        "frais-de-livraison/scripts/livraison.py": e.valeur("SCRIPT", str, "un texte"),
    }
    n, m = e.alea.sample(range(1, 60), 2)
    tarifs = {
        str(e.alea.randint(1, 9)): 12,
        str(10 + n): 12 + 1.5 * n,
        f"{9 + m},{e.alea.randint(1, 4)}": 12 + 1.5 * m,
        e.alea.choice(["lourd", "douze"]): None,
        "0": None,
        f"-{n}": None,
    }
    with decor(fichiers) as racine:
        dossier = racine / "frais-de-livraison"
        _verifier_le_format(e, dossier)
        for poids, prix in tarifs.items():
            attendu = f'`{{"prix": {prix}}}`' if prix else "un code d'erreur"
            with e.cas(f"Pour un poids de « {poids} »", attendu):
                fin = run_confined([sys.executable, "scripts/livraison.py", poids], dossier, 10)
                if prix is None:
                    e.exiger(fin.returncode, f"le script réussit et affiche {montrer(fin.stdout)}")
                    continue
                cause = fin.stderr.strip().rpartition("\n")[2]
                e.exiger(not fin.returncode, f"le script échoue : {montrer(cause)}")
                try:
                    obtenu = json.loads(fin.stdout)["prix"]
                except (ValueError, KeyError, TypeError):
                    e.refuser(f"{montrer(fin.stdout)} n'est pas un JSON avec un champ `prix`")
                e.egal(obtenu, prix, "le prix est")
            if fin.arret:  # Une boucle sans fin ne vaut pas six attentes.
                break
