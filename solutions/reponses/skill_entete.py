# %% faux="la description relue est"
def rediger(nom, description, corps):
    return f"---\nname: {nom}\ndescription: {description.replace(':', ',')}\n---\n{corps}"


# %% faux="un lecteur strict refuse"
def rediger(nom, description, corps):
    return f'---\nname: {nom}\ndescription: "{description}"\n---\n{corps}'


# %% juste="un bloc de texte YAML"
def rediger(nom, description, corps):
    return f"---\nname: {nom}\ndescription: >\n  {description}\n---\n{corps}"
