"""Leçon 09 : le bac à sable."""

from atelier.bac_a_sable import Resultat
from atelier.exercices import Epreuve, validation
from atelier.exercices.epreuve import montrer

from ._fichiers import decor


def _marque(e: Epreuve) -> str:
    return f"{e.alea.getrandbits(32):08x}"


@validation("bac-environnement")
async def environnement(e: Epreuve) -> None:
    filtrer = e.fonction("filtrer")
    utiles = {"PATH": f"/opt/{_marque(e)}", "LANG": "fr_FR.UTF-8", "TZ": "Europe/Paris"}
    langue = {e.alea.choice(["LC_TIME", "LC_NUMERIC", "LC_PAPER"]): "fr_FR"}
    for situation, gardees, secrets in [
        ("Avec une clé d'API", utiles, ["GOOGLE_API_KEY"]),
        ("Avec des secrets aux noms anodins", utiles, ["DATABASE_URL", f"X_{_marque(e).upper()}"]),
        ("Avec des noms qui ressemblent aux bons", utiles | langue, ["LANGFUSE_SK", "CALC_PASS"]),
        ("Sans `PATH`, `LANG` ni `TZ`", langue, []),
    ]:
        with e.cas(situation):
            env = gardees | dict.fromkeys(secrets, "factice")
            recu = dict(env)
            obtenu = await e.appeler(filtrer, recu)
            e.exiger(recu == env, "votre fonction modifie `env`", "un nouveau dictionnaire")
            for nom in secrets:
                e.exiger(nom not in str(obtenu), f"`{nom}` passe le filtre", montrer(gardees))
            e.egal(obtenu, gardees)


@validation("bac-compte-rendu")
async def compte_rendu(e: Epreuve) -> None:
    resumer = e.fonction("pour_le_modele")
    texte = _marque(e) + "-" * e.alea.randint(1, 9)
    n, code = len(texte), e.alea.randint(3, 99)
    entier = {"sortie": texte, "tronque": False}
    for situation, fin, attendu in [
        (f"Avec une sortie d'exactement {n} caractères", Resultat(texte, "", 0), entier),
        (
            "Avec une sortie trop longue",
            Resultat(texte + "suite", "", 0),
            entier | {"tronque": True},
        ),
        ("Avec un avertissement et un code nul", Resultat(texte, "Attention", 0), entier),
        ("Avec une longue erreur", Resultat("début", "Traceback…" + texte, 1), {"erreur": texte}),
    ]:
        with e.cas(f"{situation}, pour un maximum de {n}"):
            e.egal(await e.appeler(resumer, fin, n), attendu)
    with e.cas(f"Avec le code {code} et rien dans `stderr`", "une erreur qui cite ce code"):
        obtenu = await e.appeler(resumer, Resultat("", "", code), 200)
        cite = isinstance(obtenu, dict) and str(code) in str(obtenu.get("erreur"))
        e.exiger(cite, f"votre fonction renvoie {montrer(obtenu)}")


@validation("bac-moindre-privilege", delai=10)
async def moindre_privilege(e: Epreuve) -> None:
    analyser = e.fonction("analyser")
    contenu, secret, trace = _marque(e), _marque(e), f"{_marque(e)}.tmp"
    with decor({"ventes.csv": contenu, "salaires.csv": secret}) as dossier:
        document = dossier / "ventes.csv"

        async def lancer(code: str) -> Resultat:
            fin = await e.appeler(analyser, f"import os, sys; print('lancé'); {code}", document)
            attendu = "le résultat de `run_confined`"
            e.exiger(hasattr(fin, "stdout"), f"votre fonction renvoie {montrer(fin)}", attendu)
            e.exiger(
                "lancé" in str(fin.stdout), f"le script ne démarre pas : {montrer(fin.stderr)}"
            )
            return fin

        with e.cas("Avec un script qui lit le document et écrit un brouillon", "qu'il y parvienne"):
            fin = await lancer(f"open({trace!r}, 'w'); print(open(sys.argv[1]).read())")
            cause = str(fin.stderr).strip().rpartition("\n")[2]
            e.exiger(contenu in str(fin.stdout), f"il échoue : {montrer(cause)}")
        with e.cas("À l'analyse suivante", "un dossier de travail neuf"):
            fin = await lancer(f"print(os.listdir()); os.remove({trace!r})")
            e.exiger(
                trace not in str(fin.stdout), "le script retrouve le brouillon de la précédente"
            )
        with e.cas("Avec un script curieux", "que seul le document soit lisible"):
            fin = await lancer(f"print(open({str(dossier / 'salaires.csv')!r}).read())")
            e.exiger(secret not in str(fin.stdout), "il lit le fichier voisin")
        with e.cas("Avec un script qui écrit dans le document", "un original intact"):
            await lancer("open(sys.argv[1], 'w')")
            e.exiger(document.read_text() == contenu, "l'original est modifié")


@validation("bac-recolter")
async def recolter(e: Epreuve) -> None:
    fonction = e.fonction("recolter")
    maximum = e.alea.randint(20, 60)
    produits = {"rapport.md": _marque(e), f"images/{_marque(e)}.txt": "x" * maximum}
    attendu = {chemin: texte.encode() for chemin, texte in produits.items()}
    fichiers = {f"travail/{chemin}": texte for chemin, texte in produits.items()}
    for situation, ajouts, lien in [
        ("Avec deux fichiers, dont un de la taille maximale dans un sous-dossier", {}, ""),
        ("Avec un fichier trop gros d'un octet", {"travail/gros": "x" * (maximum + 1)}, ""),
        ("Avec un lien vers un fichier extérieur", {}, "../prive/cle"),
        ("Avec un lien vers un dossier extérieur", {}, "../prive"),
        ("Avec un lien vers un fichier du même dossier", {}, "rapport.md"),
        ("Avec un lien qui ne mène nulle part", {}, "absent"),
    ]:
        with decor(fichiers | ajouts | {"prive/cle": "SECRET"}) as racine, e.cas(situation):
            if lien:
                (racine / "travail" / _marque(e)).symlink_to(lien)
            obtenu = await e.appeler(fonction, racine / "travail", maximum)
            e.exiger("SECRET" not in str(obtenu), "vous ramassez le secret", "aucun lien suivi")
            e.egal(obtenu, attendu)
