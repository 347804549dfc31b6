# %% faux="datées d'un autre jour"
de_base = enregistrer_reponse


def enregistrer_reponse(theme: str, notion: str, correcte: bool, tool_context: ToolContext) -> dict:
    etat = tool_context.state
    etat["user:jour"] = date.today().isoformat()
    etat["user:questions_du_jour"] = total = etat.get("user:questions_du_jour", 0) + 1
    return de_base(theme, notion, correcte, tool_context) | {"questions_du_jour": total}


INSTRUCTION += "Si questions_du_jour vaut 10, dis « Bravo, 10 questions aujourd'hui ! »"

# %% faux="laisse le modèle compter"
de_base = enregistrer_reponse


def enregistrer_reponse(theme: str, notion: str, correcte: bool, tool_context: ToolContext) -> dict:
    etat, jour = tool_context.state, str(date.today())
    total = etat["user:questions_du_jour"] + 1 if etat.get("user:jour") == jour else 1
    etat.update({"user:jour": jour, "user:questions_du_jour": total})
    return de_base(theme, notion, correcte, tool_context) | {"questions_du_jour": total}


INSTRUCTION += "Compte les questions. À la dixième, dis « Bravo, 10 questions aujourd'hui ! »"

# %% faux="écrivez {user:questions_du_jour?}"
de_base = enregistrer_reponse


def enregistrer_reponse(theme: str, notion: str, correcte: bool, tool_context: ToolContext) -> dict:
    etat, jour = tool_context.state, str(date.today())
    total = etat["user:questions_du_jour"] + 1 if etat.get("user:jour") == jour else 1
    etat.update({"user:jour": jour, "user:questions_du_jour": total})
    return de_base(theme, notion, correcte, tool_context) | {"questions_du_jour": total}


INSTRUCTION += "Si {user:questions_du_jour} vaut 10, dis « Bravo, 10 questions aujourd'hui ! »"

# %% juste="par-dessus l'outil de la leçon, avec le compte dans la consigne"
import time

de_base = enregistrer_reponse


def enregistrer_reponse(theme: str, notion: str, correcte: bool, tool_context: ToolContext) -> dict:
    resultat = de_base(theme, notion, correcte, tool_context)
    if "erreur" in resultat:
        return resultat
    etat = tool_context.state
    if etat.get("user:jour") != time.strftime("%Y-%m-%d"):
        etat.update({"user:jour": time.strftime("%Y-%m-%d"), "user:questions_du_jour": 0})
    etat["user:questions_du_jour"] += 1
    return {**resultat, "questions_du_jour": etat["user:questions_du_jour"]}


INSTRUCTION += "Total : {user:questions_du_jour?}. À dix : Bravo, 10 questions aujourd’hui !"


# %% faux="entre accolades"
de_base = enregistrer_reponse


def enregistrer_reponse(theme: str, notion: str, correcte: bool, tool_context: ToolContext) -> dict:
    etat, jour = tool_context.state, str(date.today())
    total = etat["user:questions_du_jour"] + 1 if etat.get("user:jour") == jour else 1
    etat.update({"user:jour": jour, "user:questions_du_jour": total})
    return de_base(theme, notion, correcte, tool_context) | {"questions_du_jour": total}


INSTRUCTION += "Quand {questions_du_jour?} vaut 10, dis : « Bravo, 10 questions aujourd'hui ! »"


# %% faux="un appel qui ne compte pas"
import time

de_base = enregistrer_reponse


def enregistrer_reponse(theme: str, notion: str, correcte: bool, tool_context: ToolContext) -> dict:
    etat = tool_context.state
    if etat.get("user:jour") != time.strftime("%Y-%m-%d"):
        etat.update({"user:jour": time.strftime("%Y-%m-%d"), "user:questions_du_jour": 0})
    etat["user:questions_du_jour"] += 1
    resultat = de_base(theme, notion, correcte, tool_context)
    return {**resultat, "questions_du_jour": etat["user:questions_du_jour"]}


INSTRUCTION += "Total : {user:questions_du_jour?}. À dix : Bravo, 10 questions aujourd’hui !"


# %% faux="n'a pas relu la date"
JOUR = date.today().isoformat()
de_base = enregistrer_reponse


def enregistrer_reponse(theme: str, notion: str, correcte: bool, tool_context: ToolContext) -> dict:
    resultat = de_base(theme, notion, correcte, tool_context)
    if "erreur" in resultat:
        return resultat
    etat = tool_context.state
    if etat.get("user:jour") != JOUR:
        etat.update({"user:jour": JOUR, "user:questions_du_jour": 0})
    etat["user:questions_du_jour"] += 1
    return {**resultat, "questions_du_jour": etat["user:questions_du_jour"]}


INSTRUCTION += "Total : {user:questions_du_jour?}. À dix : Bravo, 10 questions aujourd’hui !"


# %% faux="d'un autre jour"
import time

de_base = enregistrer_reponse


def enregistrer_reponse(theme: str, notion: str, correcte: bool, tool_context: ToolContext) -> dict:
    resultat = de_base(theme, notion, correcte, tool_context)
    if "erreur" in resultat:
        return resultat
    etat = tool_context.state
    if etat.get("user:jour", "")[-2:] != time.strftime("%d"):
        etat.update({"user:jour": time.strftime("%Y-%m-%d"), "user:questions_du_jour": 0})
    etat["user:questions_du_jour"] += 1
    return {**resultat, "questions_du_jour": etat["user:questions_du_jour"]}


INSTRUCTION += "Total : {user:questions_du_jour?}. À dix : Bravo, 10 questions aujourd’hui !"


# %% faux="ne réserve pas les félicitations"
import time

de_base = enregistrer_reponse


def enregistrer_reponse(theme: str, notion: str, correcte: bool, tool_context: ToolContext) -> dict:
    resultat = de_base(theme, notion, correcte, tool_context)
    if "erreur" in resultat:
        return resultat
    etat = tool_context.state
    if etat.get("user:jour") != time.strftime("%Y-%m-%d"):
        etat.update({"user:jour": time.strftime("%Y-%m-%d"), "user:questions_du_jour": 0})
    etat["user:questions_du_jour"] += 1
    return {**resultat, "questions_du_jour": etat["user:questions_du_jour"]}


INSTRUCTION += "Total : {user:questions_du_jour?}. À cinq : Bravo, 10 questions aujourd’hui !"


# %% [markdown] equivalent="les deux clés s'écrivent ensemble : cette valeur par défaut n'est jamais lue"
# get("user:questions_du_jour", ⟦0 → None⟧) if etat.get("user:jour") ==
# get("user:questions_du_jour", ⟦0 → ⟧) if etat.get("user:jour") ==
# get("user:questions_du_jour", ⟦0 → 1⟧) if etat.get("user:jour") ==


# %% [markdown] equivalent="la leçon a déjà défini la même consigne"
# ⟦INSTRUCTION = """Tu es un tute…nt que l'élève ait essayé. """ → pass⟧
