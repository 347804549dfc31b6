"""Les fichiers du cours qu'écrit `atelier creer`, et de quoi les retoucher."""

EXERCICE = "reserver-une-salle"
MANIFESTE = "lecons/cours/cours.toml"
LECON = "lecons/50_reserver_une_salle.ipynb"
SOURCE = "solutions/sources/50_reserver_une_salle.py"
VALIDATION = "lecons/cours/validations/lecon_50.py"
REGLES = "lecons/cours/regles/salles.py"
REPONSES = "solutions/reponses/reserver_une_salle.py"
SECRETS = "solutions/reponses/secrets/reserver_une_salle.py"
SALLE_SECRETE = "Astrolabe"
PAR_COEUR = """def reserver(salle: str, personnes: int, tool_context: ToolContext) -> dict:
    if salle != "Cap" or personnes > PLACES["Cap"]:
        return {"erreur": "Non."}
    tool_context.state["salle"] = salle
    return {"salle": salle}
"""


def remplacer(fichier, avant, apres):
    """Renvoie le numéro de la ligne où commence le remplacement."""
    texte = fichier.read_text(encoding="utf-8")
    fichier.write_text(texte.replace(avant, apres, 1), encoding="utf-8")
    return texte[: texte.index(avant)].count("\n") + 1


def ajouter_les_secrets(cours):
    (cours / SECRETS).parent.mkdir()
    (cours / SECRETS).write_text(
        f"""async def cas_secrets(e):
    with e.remplacer(PLACES={{"{SALLE_SECRETE}": 3}}), e.cas("Dans une autre salle"):
        trace = await e.outil(e.fonction("reserver"), {{"salle": "{SALLE_SECRETE}", "personnes": 2}})
        e.exiger(trace.etat, "votre outil ne réserve pas")
""",
        encoding="utf-8",
    )
    with (cours / REPONSES).open("a", encoding="utf-8") as reponses:
        reponses.write(f'\n\n# %% faux="ne réserve pas" secret=true\n{PAR_COEUR}')
