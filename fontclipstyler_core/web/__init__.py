"""The page. It is a Gradio app with one component of our own, and nothing outside this folder imports Gradio.

The browser reports gestures as actions. Each changes the visitor's document, and the answer is a view of it to draw.
Nothing here imports torch until it is needed, so that the page is up before torch is.
"""
