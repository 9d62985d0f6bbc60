"""The Gradio page. Nothing outside this folder imports Gradio.

Nothing here imports torch until it is needed, so that the page is up before torch is.
"""
