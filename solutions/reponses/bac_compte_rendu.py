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


# %% faux="une erreur plus courte"
def pour_le_modele(fin, maximum):
    if fin.returncode == 0:
        return {"sortie": fin.stdout[:maximum], "tronque": len(fin.stdout) > maximum}
    if not fin.stderr:
        return {"erreur": f"Code {fin.returncode}"}
    return {"erreur": fin.stderr[len(fin.stderr) - maximum :]}


# %% faux="une sortie d'exactement"
def pour_le_modele(fin, maximum):
    if fin.returncode == 0:
        return {"sortie": fin.stdout.strip()[:maximum], "tronque": len(fin.stdout) > maximum}
    if not fin.stderr:
        return {"erreur": f"Code {fin.returncode}"}
    return {"erreur": fin.stderr[max(0, len(fin.stderr) - maximum) :]}


# %% faux="Avec le code -"
def pour_le_modele(fin, maximum):
    if fin.returncode == 0:
        return {"sortie": fin.stdout[:maximum], "tronque": len(fin.stdout) > maximum}
    if not fin.stderr:
        return {"erreur": f"Code {abs(fin.returncode)}"}
    return {"erreur": fin.stderr[max(0, len(fin.stderr) - maximum) :]}
