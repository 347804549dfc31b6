# %% faux="l'énumération d'`article`"
def creer_agent_du_stock(modele, stock: dict, prenom: str) -> Agent:
    def consulter_stock(article: str) -> dict:
        """Donne la quantité en stock d'un accessoire."""
        return {"quantite": stock[article]}

    def encadrer(callback_context: CallbackContext, llm_request: LlmRequest):
        resultats = dict(resultats_du_tour(callback_context))
        if "consulter_stock" in resultats:
            return repondre(f"Il en reste {resultats['consulter_stock']['quantite']}.")
        if resultats:
            return repondre("Demandez à un vendeur.")
        exiger_un_appel(llm_request, "consulter_stock", "passer_la_main")

    return Agent(
        name="stock",
        model=modele,
        static_instruction="Tu renseignes les clients sur le stock d'un magasin de vélos.",
        instruction=f"Le client s'appelle {prenom}.",
        tools=[consulter_stock, passer_la_main],
        before_model_callback=encadrer,
    )


# %% faux="le nombre de requêtes au modèle est"
def creer_agent_du_stock(modele, stock: dict, prenom: str) -> Agent:
    def consulter_stock(article: Literal["antivol", "casque", "panier"]) -> dict:
        """Donne la quantité en stock d'un accessoire."""
        return {"quantite": stock[article]}

    def encadrer(callback_context: CallbackContext, llm_request: LlmRequest):
        resultats = dict(resultats_du_tour(callback_context))
        if "consulter_stock" in resultats:
            return interdire_les_appels(llm_request)
        if resultats:
            return repondre("Demandez à un vendeur.")
        exiger_un_appel(llm_request, "consulter_stock", "passer_la_main")

    return Agent(
        name="stock",
        model=modele,
        static_instruction="Tu renseignes les clients sur le stock d'un magasin de vélos.",
        instruction=f"Le client s'appelle {prenom}.",
        tools=[consulter_stock, passer_la_main],
        before_model_callback=encadrer,
    )


# %% faux="le modèle est libre"
def creer_agent_du_stock(modele, stock: dict, prenom: str) -> Agent:
    def consulter_stock(article: Literal["antivol", "casque", "panier"]) -> dict:
        """Donne la quantité en stock d'un accessoire."""
        return {"quantite": stock[article]}

    def encadrer(callback_context: CallbackContext, llm_request: LlmRequest):
        resultats = dict(resultats_du_tour(callback_context))
        if "consulter_stock" in resultats:
            return repondre(f"Il en reste {resultats['consulter_stock']['quantite']}.")
        if resultats:
            return repondre("Demandez à un vendeur.")

    return Agent(
        name="stock",
        model=modele,
        static_instruction="Tu renseignes les clients sur le stock d'un magasin de vélos.",
        instruction=f"Le client s'appelle {prenom}.",
        tools=[consulter_stock, passer_la_main],
        before_model_callback=encadrer,
    )


# %% faux="son prénom est dans la consigne"
def creer_agent_du_stock(modele, stock: dict, prenom: str) -> Agent:
    def consulter_stock(article: Literal["antivol", "casque", "panier"]) -> dict:
        """Donne la quantité en stock d'un accessoire."""
        return {"quantite": stock[article]}

    def encadrer(callback_context: CallbackContext, llm_request: LlmRequest):
        resultats = dict(resultats_du_tour(callback_context))
        if "consulter_stock" in resultats:
            return repondre(f"Il en reste {resultats['consulter_stock']['quantite']}.")
        if resultats:
            return repondre("Demandez à un vendeur.")
        exiger_un_appel(llm_request, "consulter_stock", "passer_la_main")

    return Agent(
        name="stock",
        model=modele,
        instruction=f"Le client s'appelle {prenom}.",
        tools=[consulter_stock, passer_la_main],
        before_model_callback=encadrer,
    )


# %% juste="avec un exemple, et sa propre issue"
def creer_agent_du_stock(modele, stock, prenom):
    def consulter_stock(article: Literal["casque", "panier", "antivol"]) -> dict:
        """Compte un accessoire."""
        return {"phrase": f"{prenom}, nous en avons {stock[article]}."}

    def passer_la_main() -> dict:
        """Pour tout le reste."""
        return {"phrase": "Un vendeur saura vous le dire."}

    def guider(callback_context, llm_request):
        for _, resultat in resultats_du_tour(callback_context):
            return repondre(resultat["phrase"])
        llm_request.contents[:0] = exemple(1, "Il pleut ?", passer_la_main, {}, "Au comptoir.")
        exiger_un_appel(llm_request, *llm_request.tools_dict)

    return Agent(
        name="accessoires",
        model=modele,
        static_instruction="Tu tiens le stock.",
        instruction=f"Prénom : {prenom}",
        tools=[passer_la_main, consulter_stock],
        before_model_callback=guider,
    )


# %% [markdown] equivalent="l'énoncé ne fixe pas le nom de l'agent"
# name="⟦stock → XXstock⟧",
