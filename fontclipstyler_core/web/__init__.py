"""The Gradio page. Nothing outside this folder imports Gradio.

Nothing here imports torch until it is needed, so that the browser can load the page while torch loads.
"""
