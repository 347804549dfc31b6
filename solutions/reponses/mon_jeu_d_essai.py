# %% faux="a déjà été mesuré"
MON_JEU = dict(RESERVE)

# %% faux="a déjà été mesuré"
MON_JEU = {message.upper(): outil for message, outil in JEU.items()}

# %% faux="`transmettre` en a 1"
MON_JEU = dict(zip(A_CLASSER, ["chercher"] * 3 + ["consulter"] * 2 + ["transmettre"]))

# %% faux="il y a une fonction"
MON_JEU = dict(zip(A_CLASSER, [chercher, consulter, transmettre] * 2))

# %% faux="il y a `'signaler'`"
MON_JEU = dict(zip(A_CLASSER, ["chercher", "consulter", "transmettre"] * 2 + ["signaler"]))

# %% faux="répète"
MON_JEU = dict(zip(A_CLASSER, ["chercher", "consulter", "transmettre"] * 2))
MON_JEU["ca veut dire quoi immuable"] = "chercher"

# %% faux="n'est pas un message"
MON_JEU = dict(zip(A_CLASSER, ["chercher", "consulter", "transmettre"] * 2)) | {" ": "chercher"}

# %% faux="un dictionnaire"
MON_JEU = A_CLASSER[:6]

# %% juste="six messages inventés"
MON_JEU = {
    "Que fait + ?": "chercher",
    "Que fait == ?": "chercher",
    "Ma note de projet ?": "consulter",
    "Ai-je manqué le cours de lundi ?": "consulter",
    "Le forum est en panne.": "transmettre",
    "Impossible de télécharger le sujet.": "transmettre",
}


# %% [markdown] equivalent="il reste deux cas pour chaque outil"
# "⟦Ça veut dire quoi, immuable ?": "chercher", " → ⟧Une fonction lambda, c'est pou
# "⟦Une fonction lambda, c'est pour quoi faire ?": "chercher", " → ⟧récursivité ???": "chercher",
# "⟦récursivité ???": "chercher", " → ⟧On m'a compté un retard, c'est
# "⟦On m'a compté un retard, c'est normal ?": "consulter", " → ⟧Il me manque combien de points
# "⟦Il me manque combien de points…our valider ?": "consulter", " → ⟧Mon projet a-t-il été corrigé
# "⟦Mon projet a-t-il été corrigé ?": "consulter", " → ⟧Le lien du TP ne mène nulle pa
# "⟦Le lien du TP ne mène nulle part.": "transmettre", " → ⟧Je n'ai jamais reçu le courrie
# "⟦Je n'ai jamais reçu le courrie…activation.": "transmettre", " → ⟧L'éditeur en ligne efface mon
# ⟦"L'éditeur en ligne efface mon code.": "transmettre", → ⟧
