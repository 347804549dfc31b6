# %% faux="Avec un avertissement"
def pour_le_modele(fin, maximum):
    if fin.stderr or fin.returncode:
        return {"erreur": fin.stderr[-maximum:] or str(fin.returncode)}
    return {"sortie": fin.stdout[:maximum], "tronque": len(fin.stdout) > maximum}


# %% faux="Avec une longue erreur"
def pour_le_modele(fin, maximum):
    if fin.returncode:
        return {"erreur": fin.stderr[:maximum] or str(fin.returncode)}
    return {"sortie": fin.stdout[:maximum], "tronque": len(fin.stdout) > maximum}


# %% juste="l'échec d'abord"
def pour_le_modele(fin, maximum):
    if fin.returncode:
        return {"erreur": (fin.stderr or f"code {fin.returncode}")[-maximum:]}
    debut = fin.stdout[:maximum]
    return dict(tronque=debut != fin.stdout, sortie=debut)
