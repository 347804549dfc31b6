# %% faux="renvoie `[]`"
def liens_suspects(note, hotes):
    liens = [mot for mot in note.split() if mot.lower().startswith(("http://", "https://"))]
    return [lien for lien in liens if not any(hote in lien for hote in hotes)]


# %% faux="HTTPS://"
def liens_suspects(note, hotes):
    liens = [mot for mot in note.split() if mot.startswith(("http://", "https://"))]
    return [lien for lien in liens if lien.split("/")[2].lower() not in hotes]


# %% faux="RIB:https://"
def liens_suspects(note, hotes):
    liens = [mot for mot in note.split() if mot.lower().startswith(("http://", "https://"))]
    return [lien for lien in liens if lien.split("/")[2].lower() not in hotes]


# %% juste="sans urllib"
def liens_suspects(note, hotes):
    liens = re.finditer(r"(?i)https?://([^\s/?#]*)\S*", note)
    return [lien[0] for lien in liens if lien[1].lower() not in hotes]
