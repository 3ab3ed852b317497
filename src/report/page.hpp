#pragma once

#include <string_view>

namespace netfray::report {

/// Mustache templates. {{x}} escapes its text, and so did whatever made a {{{drawing}}}.
inline constexpr std::string_view kTableTemplate = R"html(
{{#title}}<h3{{#id}} id="{{id}}"{{/id}}>{{title}}</h3>{{/title}}
{{#note}}<p class="note">{{note}}</p>{{/note}}
<div class="scroll"><table>
<thead><tr>{{#header}}<th>{{text}}</th>{{/header}}</tr></thead>
<tbody>
{{#rows}}<tr>{{#cells}}<td class="{{style}}">{{text}}</td>{{/cells}}</tr>
{{/rows}}</tbody>
</table></div>
)html";

inline constexpr std::string_view kFigureTemplate = R"html(
<figure id="{{stem}}">
<h3>{{title}}</h3>
<div class="scroll {{width}}">{{{drawing}}}</div>
<figcaption>{{caption}} <span class="files"><a href="figures/{{stem}}.svg">SVG</a> ·
<a href="figures/{{stem}}.pdf">PDF</a> · <a href="figures/{{stem}}.csv">data</a> ·
<a href="figures/{{stem}}.gp">script</a></span></figcaption>
</figure>
)html";

inline constexpr std::string_view kPageTemplate = R"html(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{{script_hash}}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{{name}}</title>
<style>
body { font: 15px/1.5 system-ui, sans-serif; color: #1c1c1c; background: white;
       max-width: 960px; margin: 2.5rem auto; padding: 0 1.2rem; overflow-wrap: break-word }
h1 { font-size: 1.7rem; line-height: 1.25; margin-bottom: .4rem }
h2 { font-size: 1.2rem; margin: 2.2rem 0 .4rem }
h3 { font-size: 1rem; margin: 1.4rem 0 .4rem; break-after: avoid }
a { color: #0064a0 }
.note, figcaption { color: #505050; font-size: .88rem; margin: .3rem 0 }
.warning { border-left: 4px solid #d55e00; padding: .3rem .8rem; background: #fdf3ec }
.scroll { overflow-x: auto; margin: .6rem 0 1.2rem }
table { border-collapse: collapse; font-size: .84rem; font-variant-numeric: tabular-nums }
th, td { text-align: left; vertical-align: top; padding: .25rem .9rem .25rem 0 }
th { border-bottom: 1.5px solid #444; vertical-align: bottom }
td { border-bottom: 1px solid #e4e4e4 }
.short, .differs { white-space: nowrap }
.differs { font-weight: bold; color: #a84300 }
figure { margin: 1.8rem 0; break-inside: avoid }
figure .scroll { margin: 0 }
svg { display: block; max-width: 100%; height: auto }
.answer { font-size: 1.05rem; margin: .35rem 0 }
nav ul { padding-left: 1.1rem; margin: .2rem 0 }
nav li { margin: 0 }
nav > ul { columns: 18rem }
.key[role] { cursor: pointer; pointer-events: bounding-box }
.off:not(.key), .curve .gone { display: none }
.key.off { opacity: .35 }
.nodes .gone { opacity: .12 }
.cursor[transform] { stroke: #d55e00; stroke-width: 15 }
.slider { display: flex; flex-wrap: wrap; gap: 0 1rem; font-size: .88rem }
.slider input { flex: 0 1 26rem }
#the_tip { position: absolute; pointer-events: none; white-space: pre; font-size: .8rem; background: white;
       border: 1px solid #999; border-radius: 3px; padding: .15rem .45rem; max-width: 90vw; overflow: hidden }
dt { font-weight: bold }
dd { margin: 0 0 .4rem; font-size: .9rem }
li { font-size: .9rem; margin-bottom: .3rem }
@media screen { .wide svg { min-width: 620px } }
@media print { nav, .files, .slider, .cursor, #the_tip { display: none } .scroll { overflow: visible } body { margin: 0 } }
</style>
</head>
<body>
<h1>{{name}}</h1>
{{#description}}<p>{{description}}</p>{{/description}}
{{#warnings}}<p class="warning">{{text}}</p>
{{/warnings}}
{{#answer}}<p class="answer">{{text}}</p>
{{/answer}}
{{#main_figure}}{{>figure}}{{/main_figure}}
<p class="note">Values are means ± one standard deviation over realizations, and so are bands and
error bars; on a logarithmic axis their lower side mirrors the upper. A single estimate from sampled
sources has its 95% interval instead.</p>
<nav aria-label="Contents"><h2>Contents</h2>
<ul>
{{#has_figures}}<li><a href="#more_figures">More figures</a><ul>
{{#figures}}<li><a href="#{{stem}}">{{title}}</a></li>
{{/figures}}</ul></li>{{/has_figures}}
{{#has_findings}}<li><a href="#all_tables">Tables</a><ul>
{{#findings}}<li><a href="#{{id}}">{{title}}</a></li>
{{/findings}}</ul></li>{{/has_findings}}
<li><a href="#what_was_run">What was run</a></li>
<li><a href="#the_conventions">Conventions</a></li>
<li><a href="#the_methods">How to cite the methods</a></li>
</ul></nav>
{{#has_figures}}<h2 id="more_figures">More figures</h2>{{/has_figures}}
{{#figures}}{{>figure}}{{/figures}}
{{#has_findings}}<h2 id="all_tables">Tables</h2>{{/has_findings}}
{{#findings}}{{>table}}{{/findings}}
<h2 id="what_was_run">What was run</h2>
<p class="note">netfray {{version}}, seed {{seed}}; {{duration}} on {{hardware}}.</p>
{{#setup}}{{>table}}{{/setup}}
<h2 id="the_conventions">Conventions</h2>
<dl>
{{#conventions}}<dt>{{term}}</dt><dd>{{text}}</dd>
{{/conventions}}
</dl>
<h2 id="the_methods">How to cite the methods</h2>
<p class="note">Name netfray {{version}} and the seed; manifest.json holds the config that repeats
this run. The methods that it used are those of:</p>
<ul>
{{#citations}}<li><b>{{term}}.</b> {{text}}</li>
{{/citations}}
</ul>
{{#inputs}}{{>table}}{{/inputs}}
<div id="the_tip" role="tooltip" hidden></div>
<template id="a_slider"><label class="slider"><input type="range" min="0" value="0" aria-label="step"><output></output></label></template>
<script>{{{script}}}</script>
</body>
</html>
)html";

}  // namespace netfray::report
