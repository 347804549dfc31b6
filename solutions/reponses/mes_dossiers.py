# %% faux="a lui aussi des sessions"
suivi = FastAPI()


@suivi.get("/dossiers")
async def dossiers(user_id: str = Depends(identifier)):
    liste = await sessions.list_sessions(app_name="courrier")
    return {s.id: s.state.get("categorie") for s in liste.sessions}


# %% faux="`422`"
suivi = FastAPI()


@suivi.get("/dossiers")
async def dossiers(user_id: str):
    liste = await sessions.list_sessions(app_name="courrier", user_id=user_id)
    return {s.id: s.state.get("categorie") for s in liste.sessions}


# %% faux="à l'adresse"
suivi = FastAPI()


@suivi.get("/dossiers")
async def dossiers(user_id: str = "", connecte: str = Depends(identifier)):
    liste = await sessions.list_sessions(app_name="courrier", user_id=user_id or connecte)
    return {s.id: s.state.get("categorie") for s in liste.sessions}


# %% faux="Sans cookie"
suivi = FastAPI()


@suivi.get("/dossiers")
async def dossiers(cle: str = Cookie("")):
    liste = await sessions.list_sessions(app_name="courrier", user_id=CONNEXIONS.get(cle))
    return {s.id: s.state.get("categorie") for s in liste.sessions}


# %% faux="pas encore classée"
suivi = FastAPI()


@suivi.get("/dossiers")
async def dossiers(user_id: str = Depends(identifier)):
    liste = await sessions.list_sessions(app_name="courrier", user_id=user_id)
    return {s.id: s.state["categorie"] for s in liste.sessions}


# %% juste="en lisant le cookie soi-même, et en triant toutes les sessions du Runner"
suivi = FastAPI()


@suivi.get("/dossiers")
async def lister(cle: str | None = Cookie(None)):
    if cle not in CONNEXIONS:
        raise HTTPException(status_code=401)
    toutes = await runner.session_service.list_sessions(app_name=runner.app_name)
    resultat = {}
    for session in toutes.sessions:
        if session.user_id == CONNEXIONS[cle]:
            resultat[session.id] = session.state.get("categorie")
    return resultat
