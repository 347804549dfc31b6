# %% faux="relit la page 1"
async def tout_lire(client, pages_max):
    tickets, parametres = [], {}
    for _ in range(pages_max):
        page = (await client.get("/tickets", params=parametres)).raise_for_status().json()
        tickets += page["tickets"]
        if page["suite"] is None:
            return {"tickets": tickets, "complet": True}
    return {"tickets": tickets, "complet": False}


# %% faux="page vide"
async def tout_lire(client, pages_max):
    tickets, parametres = [], {}
    for _ in range(pages_max):
        page = (await client.get("/tickets", params=parametres)).raise_for_status().json()
        tickets += page["tickets"]
        if page["suite"] is None or not page["tickets"]:
            return {"tickets": tickets, "complet": True}
        parametres = {"curseur": page["suite"]}
    return {"tickets": tickets, "complet": False}


# %% faux="`complet` vaut `False`"
async def tout_lire(client, pages_max):
    tickets, parametres = [], {}
    for rang in range(pages_max):
        page = (await client.get("/tickets", params=parametres)).raise_for_status().json()
        tickets += page["tickets"]
        if page["suite"] is None:
            return {"tickets": tickets, "complet": rang + 1 < pages_max}
        parametres = {"curseur": page["suite"]}
    return {"tickets": tickets, "complet": False}


# %% faux="répond 401"
async def tout_lire(client, pages_max):
    tickets, parametres = [], {}
    for _ in range(pages_max):
        page = (await client.get("/tickets", params=parametres)).json()
        tickets += page["tickets"]
        if page["suite"] is None:
            return {"tickets": tickets, "complet": True}
        parametres = {"curseur": page["suite"]}
    return {"tickets": tickets, "complet": False}


# %% faux="envoie le curseur"
async def tout_lire(client, pages_max):
    tickets, adresse = [], "/tickets"
    for _ in range(pages_max):
        page = (await client.get(adresse)).raise_for_status().json()
        tickets += page["tickets"]
        if page["suite"] is None:
            return {"tickets": tickets, "complet": True}
        adresse = "/tickets?curseur=" + page["suite"]
    return {"tickets": tickets, "complet": False}


# %% juste="avec while, et un curseur qui vaut None au départ"
async def tout_lire(client, pages_max):
    pages = []
    while len(pages) < pages_max and (not pages or pages[-1]["suite"]):
        curseur = pages[-1]["suite"] if pages else None
        reponse = await client.get("/tickets", params={"curseur": curseur})
        reponse.raise_for_status()
        pages.append(reponse.json())
    complet = bool(pages) and pages[-1]["suite"] is None
    return {"complet": complet, "tickets": [t for page in pages for t in page["tickets"]]}


# %% [markdown] equivalent="pour httpx, None et un dictionnaire vide donnent la même requête"
# parametres: dict[str, str] = ⟦{} → None⟧
