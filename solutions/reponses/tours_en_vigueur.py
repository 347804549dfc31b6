# %% faux="deux tours en arrière"
def tours_en_vigueur(session):
    vises = {e.actions.rewind_before_invocation_id for e in session.events}
    tours = [e.invocation_id for e in session.events if e.content]
    return [tour for tour in dict.fromkeys(tours) if tour not in vises]


# %% faux="une compaction"
def tours_en_vigueur(session):
    tours = []
    for e in session.events:
        if vise := e.actions.rewind_before_invocation_id:
            tours = tours[: tours.index(vise)]
        elif e.invocation_id not in tours:
            tours.append(e.invocation_id)
    return tours


# %% faux="joué après le retour"
def tours_en_vigueur(session):
    tours = list(dict.fromkeys(e.invocation_id for e in session.events if e.content))
    for e in session.events:
        if e.actions.rewind_before_invocation_id in tours:
            tours = tours[: tours.index(e.actions.rewind_before_invocation_id)]
    return tours


# %% juste="dépile les messages de l'utilisateur"
def tours_en_vigueur(session):
    pile = []
    for e in session.events:
        while e.actions.rewind_before_invocation_id in pile:
            pile.pop()
        if e.author == "user" and e.content:
            pile.append(e.invocation_id)
    return list(dict.fromkeys(pile))
