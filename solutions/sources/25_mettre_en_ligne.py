# %% [markdown] partie="Livrer" prerequis=["03"] regles=["courrier"]
# # Mettre en ligne
#
# À la fin de cette leçon, vous saurez :
#
# - servir un agent à plusieurs personnes, sans que l'une lise les dossiers de l'autre ;
# - afficher sa réponse à mesure qu'elle s'écrit, et sans danger ;
# - surveiller le service, borner ses entrées et le mettre dans un conteneur.

# %%
from atelier import ModeleFaux, ModeleScripte, bilan, cascade, demarrer, dossier_personnel
from atelier import quiz, servir, tableau, valider

MODELE = demarrer("25")

# %% [markdown]
# ## Le problème
#
# Camille et Malo, conseillers chez Atelier Nord (une entreprise fictive), n'ouvriront jamais un
# notebook : il leur faut une page web. Or le serveur ne maîtrise ni ce qu'un navigateur lui envoie,
# ni ce que le modèle écrit. Nous allons bâtir ses pièces essentielles, puis essayer le service complet.
#
# ```mermaid
# flowchart LR
#     P[Page] -- "cookie, message, fichier" --> A[FastAPI]
#     A -- "texte en flux" --> P
#     A -- user_id --> R[Runner] --> B[(Sessions et fichiers)]
#     R -. traces .-> C[Collecteur]
# ```

# %% replie=true
# Rappel : l'agent qui trie le courrier, sur le faux modèle pour que les essais se répètent
import html
import re
import secrets

import httpx
from google.adk.agents import Agent
from google.adk.runners import Runner
from google.adk.sessions import InMemorySessionService
from google.adk.tools import ToolContext
from google.genai import types

from solutions.agents.courrier.commandes import COMMANDES, consulter_la_commande
from solutions.agents.courrier.tri import CATEGORIES, CONSIGNE, classer_le_courriel

outils = [classer_le_courriel, consulter_la_commande]
courrier = Agent(name="courrier", model=ModeleFaux(), instruction=CONSIGNE, tools=outils)
COURRIEL = "Bonjour, ma commande C-302 est arrivée cassée."

# %% [markdown]
# ## 1. Qui parle ?
#
# Avec FastAPI, une **route** est une fonction qui répond à une adresse. Ses paramètres sont lus dans la
# requête, et son résultat repart en JSON. En voici deux : l'une joue un tour, l'autre relit une session.

# %%
from fastapi import Body, Cookie, Depends, FastAPI, HTTPException

sessions = InMemorySessionService()
runner = Runner(
    app_name="courrier", agent=courrier, session_service=sessions, auto_create_session=True
)
naive = FastAPI()


@naive.post("/sessions/{session_id}")
async def ecrire(session_id: str, user_id: str, texte: str = Body()):
    message = types.UserContent(texte)
    tour = runner.run_async(user_id=user_id, session_id=session_id, new_message=message)
    return [evenement async for evenement in tour]


@naive.get("/sessions/{session_id}")
async def lire(session_id: str, user_id: str):
    session = await sessions.get_session(
        app_name="courrier", user_id=user_id, session_id=session_id
    )
    if session is None:
        raise HTTPException(404, "Session inconnue.")
    return session


# %% [markdown]
# `ASGITransport` porte nos requêtes à l'application sans ouvrir de port. Camille transmet un courriel ;
# Malo demande ensuite cette session, sous son propre nom, puis sous celui de Camille. Qu'obtient-il ?


# %%
def navigateur(api: FastAPI, **cookies: str) -> httpx.AsyncClient:
    return httpx.AsyncClient(
        transport=httpx.ASGITransport(api), base_url="http://essai", cookies=cookies
    )


await navigateur(naive).post("/sessions/lundi?user_id=camille", json=COURRIEL)
honnete = await navigateur(naive).get("/sessions/lundi?user_id=malo")
curieux = await navigateur(naive).get("/sessions/lundi?user_id=camille")
assert honnete.status_code == 404 and COURRIEL in curieux.text
curieux.json()["events"][0]["content"]["parts"][0]["text"]

# %% [markdown]
# Le courriel du client. ADK sépare bien les sessions par `user_id`, mais il croit celui qu'on lui donne :
# **c'est au serveur de le fixer**.
#
# À qui donne son mot de passe, le serveur remet donc une clé tirée au hasard. Le navigateur la garde dans
# un **cookie**, qu'il joint à chaque requête. Avec `Depends`, le paramètre `user_id` ne vient plus de
# l'adresse : FastAPI appelle d'abord `identifier`, et passe son résultat à la route.

# %%
CLE_CAMILLE, CLE_MALO = secrets.token_urlsafe(), secrets.token_urlsafe()
CONNEXIONS = {CLE_CAMILLE: "camille", CLE_MALO: "malo"}  # mise en scène : ils se sont connectés
api = FastAPI()


async def identifier(cle: str = Cookie("")) -> str:
    if cle not in CONNEXIONS:
        raise HTTPException(401, "Connectez-vous.")
    return CONNEXIONS[cle]


@api.get("/sessions/{session_id}")
async def lire_la_sienne(session_id: str, user_id: str = Depends(identifier)):
    return await lire(session_id, user_id)


# %%
cles = {"Camille": CLE_CAMILLE, "Malo": CLE_MALO, "un inconnu": "camille"}
statuts = {
    qui: (await navigateur(api, cle=cle).get("/sessions/lundi?user_id=camille")).status_code
    for qui, cle in cles.items()
}
assert list(statuts.values()) == [200, 404, 401]
statuts

# %% [markdown]
# Malo a beau écrire `camille` dans l'adresse, le serveur cherche parmi ses sessions à lui. Il reçoit 404,
# « introuvable », et n'apprend même pas que celle-ci existe.

# %% [markdown] exercice="mes-dossiers" titre="Mes dossiers" difficulte=1
# Ajoutez à `suivi` la route `GET /dossiers`. Pour la personne connectée, elle renvoie un dictionnaire qui
# associe à l'`id` de chacune de ses sessions la `categorie` de son état, ou `None` s'il n'y en a pas. Sans
# cookie valable, elle répond 401.
#
# `await sessions.list_sessions(app_name="courrier")` renvoie un objet dont l'attribut `sessions` est une
# liste. Cette méthode accepte aussi `user_id`.

# %% depart=true
suivi = FastAPI()


@suivi.get("/dossiers")
async def dossiers():
    raise NotImplementedError


# %% [markdown] indice="Ma route répond 422"
# FastAPI cherche l'un de vos paramètres dans l'adresse, et ne l'y trouve pas. Déclarez `user_id` comme
# dans `lire_la_sienne`.

# %% [markdown] indice="Je reçois les dossiers d'un collègue"
# Sans `user_id`, `list_sessions` ne proteste pas : elle renvoie les sessions de tout le monde.

# %% solution=true
suivi = FastAPI()


@suivi.get("/dossiers")
async def dossiers(user_id: str = Depends(identifier)):
    liste = await sessions.list_sessions(app_name="courrier", user_id=user_id)
    return {session.id: session.state.get("categorie") for session in liste.sessions}


# %% [markdown]
# ## 2. Répondre en flux
#
# Notre route attend la fin du tour, ce qui peut être long. **En flux**, le `Runner` émet le texte par
# morceaux, à mesure que le modèle l'écrit. Que lirait Camille si la page affichait chaque événement ?

# %%
from google.adk.agents.run_config import RunConfig, StreamingMode

flux, message = RunConfig(streaming_mode=StreamingMode.SSE), types.UserContent(COURRIEL)
tour = runner.run_async(user_id="camille", session_id="mardi", new_message=message, run_config=flux)
recus = [{"partial": e.partial, "texte": e.content.parts[0].text} async for e in tour]
assert "".join(recu["texte"] for recu in recus if recu["partial"]) == recus[-1]["texte"]
tableau(recus)

# %% [markdown]
# Deux fois la réponse. Après les appels d'outils et leurs résultats viennent les morceaux, marqués
# `partial`, puis un événement qui reprend leur texte en entier.

# %% [markdown] exercice="texte-en-flux" titre="Chaque mot une seule fois" difficulte=2
# Écrivez le générateur asynchrone `textes(evenements)`. Il parcourt un tour par `async for`, et produit
# par `yield` chaque texte dès son arrivée. La page les met bout à bout.
#
# - Un événement non `partial` qui suit un morceau ne fait que répéter. Ailleurs, son texte est nouveau.
# - Un événement a zéro, une ou plusieurs parties : `content` et `parts` peuvent valoir `None`.
# - Une partie dont `thought` est vrai est la réflexion du modèle : elle ne s'affiche pas.


# %% depart=true
async def textes(evenements):
    raise NotImplementedError


# %% [markdown] indice="Une réponse manque, ou s'affiche deux fois"
# Un même tour peut mêler des réponses en morceaux et des réponses d'un bloc. Retenez dans une variable
# si l'événement *précédent* était un morceau, et mettez-la à jour à chaque événement.

# %% [markdown] indice="J'obtiens `AttributeError` ou `TypeError`"
# Vérifiez `content`, puis `parts`, avant de parcourir les parties. Celle qui porte un appel d'outil a un
# `text` qui vaut `None`.


# %% solution=true
async def textes(evenements):
    apres_un_morceau = False
    async for evenement in evenements:
        if evenement.content and (evenement.partial or not apres_un_morceau):
            parties = evenement.content.parts or []
            yield "".join(p.text for p in parties if p.text and not p.thought)
        apres_un_morceau = evenement.partial


# %% [markdown]
# ## 3. Le texte du modèle reste du texte
#
# Le modèle lit des courriels écrits par n'importe qui, et peut en recopier un passage. Mettons en scène
# une telle réponse, et insérons-la dans du HTML : telle quelle, puis **échappée**, c'est-à-dire avec
# `&lt;` à la place de `<`, et ainsi de suite.

# %%
from IPython.display import HTML

reponse = 'Courriel classé. <a href="https://piege.example">Session expirée : reconnectez-vous</a>'
HTML(f"<p>{reponse}</p><p>{html.escape(reponse)}</p>")

# %% [markdown]
# Sur la première ligne, l'auteur du courriel a posé un lien dans *votre* page. Il aurait pu y mettre un
# script, qui aurait agi au nom de la personne connectée. Sur la seconde, la balise se lit et ne fait rien.
# En JavaScript, on obtient cela par `textContent`, jamais par `innerHTML`.

# %% [markdown] exercice="gras-sans-danger" titre="Du gras, et rien d'autre" difficulte=1
# Les modèles aiment le `**gras**`. Écrivez `en_html(texte)`, qui renvoie du HTML. Entre deux `**`, un
# passage non vide et sans astérisque devient `<strong>passage</strong>` : le motif `r"\*\*([^*]+)\*\*"`
# le trouve. Tout autre caractère doit s'afficher tel que le modèle l'a écrit, même dans le gras.


# %% depart=true
def en_html(texte: str) -> str:
    raise NotImplementedError


# %% [markdown] indice="Je ne sais pas remplacer un motif"
# Dans `re.sub(motif, remplacement, texte)`, le remplacement cite le passage entre parenthèses par `\1`.
# Écrivez-le dans une chaîne brute : `r"…"`.

# %% [markdown] indice="La page affiche `<strong>` en toutes lettres"
# Vous avez échappé vos propres balises. L'ordre des deux opérations compte.


# %% solution=true
def en_html(texte: str) -> str:
    return re.sub(r"\*\*([^*]+)\*\*", r"<strong>\1</strong>", html.escape(texte))


# %% [markdown]
# ## Je sais faire

# %%
bilan("25")
