from schedlab.views.text import Text


def test_each_cell_names_its_column_and_the_box_knows_the_longest_words():
    table = '| Name | "<b>" |\n| --- | --- |\n| `web-server` is up | 3 |\n| | |'
    html = Text(f"Before\n\n{table}\n\nBetween\n\n| A |\n| --- |")._repr_html_()
    assert html.count('<div class="sl-table" style="--letters: 19">\n<table>') == 1
    assert html.count('<div class="sl-table" style="--letters: 3">\n<table>') == 1
    assert '<td data-label="&quot;&lt;b&gt;&quot;">3</td>' in html
    assert "</table>\n</div>\n<p>Between</p>" in html
