# %% faux="au début du tour, le modèle doit appeler `verifier_stock`."
def verifier_puis_reserver(callback_context: CallbackContext, llm_request: LlmRequest) -> None:
    resultats = resultats_du_tour(callback_context)
    if not resultats:
        exiger_un_appel(llm_request, "verifier_stock")
    elif resultats[-1] == ("verifier_stock", {"disponible": True}):
        exiger_un_appel(llm_request, "reserver")
    else:
        interdire_les_appels(llm_request)


# %% faux="`passer_la_main` ou `reserver` ou `verifier_stock`"
def verifier_puis_reserver(callback_context: CallbackContext, llm_request: LlmRequest) -> None:
    resultats = resultats_du_tour(callback_context)
    if not resultats:
        exiger_un_appel(llm_request, *llm_request.tools_dict)
    elif resultats[-1] == ("verifier_stock", {"disponible": True}):
        exiger_un_appel(llm_request, "reserver")
    else:
        interdire_les_appels(llm_request)


# %% faux="Avec un vélo indisponible"
def verifier_puis_reserver(callback_context: CallbackContext, llm_request: LlmRequest) -> None:
    resultats = resultats_du_tour(callback_context)
    if not resultats:
        exiger_un_appel(llm_request, "verifier_stock", "passer_la_main")
    elif resultats[-1][0] == "verifier_stock":
        exiger_un_appel(llm_request, "reserver")
    else:
        interdire_les_appels(llm_request)


# %% faux="après la réservation, le modèle doit appeler `reserver`"
def verifier_puis_reserver(callback_context: CallbackContext, llm_request: LlmRequest) -> None:
    resultats = resultats_du_tour(callback_context)
    if not resultats:
        exiger_un_appel(llm_request, "verifier_stock", "passer_la_main")
    elif resultats[0] == ("verifier_stock", {"disponible": True}):
        exiger_un_appel(llm_request, "reserver")
    else:
        interdire_les_appels(llm_request)


# %% faux="le modèle est libre"
def verifier_puis_reserver(callback_context: CallbackContext, llm_request: LlmRequest) -> None:
    resultats = resultats_du_tour(callback_context)
    if not resultats:
        exiger_un_appel(llm_request, "verifier_stock", "passer_la_main")
    elif resultats[-1] == ("verifier_stock", {"disponible": True}):
        exiger_un_appel(llm_request, "reserver")


# %% faux="second message"
def verifier_puis_reserver(callback_context: CallbackContext, llm_request: LlmRequest) -> None:
    resultats = resultats_du_tour(callback_context)
    if len(llm_request.contents) == 1:
        exiger_un_appel(llm_request, "verifier_stock", "passer_la_main")
    elif resultats[-1:] == [("verifier_stock", {"disponible": True})]:
        exiger_un_appel(llm_request, "reserver")
    else:
        interdire_les_appels(llm_request)


# %% juste="asynchrone, et retire les outils au lieu de les interdire"
async def verifier_puis_reserver(callback_context, llm_request):
    faits = dict(resultats_du_tour(callback_context))
    if not faits:
        exiger_un_appel(llm_request, "passer_la_main", "verifier_stock")
    elif "reserver" not in faits and faits.get("verifier_stock", {}).get("disponible"):
        exiger_un_appel(llm_request, "reserver")
    else:
        llm_request.config.tools = None
