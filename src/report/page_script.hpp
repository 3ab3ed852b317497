#pragma once

#include <string_view>

namespace netfray::report {

/// Adds tips, legends that hide their curves, and sliders, to a page that is whole without them. It
/// reads what svg_element() wrote, and puts text in the page only as text.
inline constexpr std::string_view kPageScript = R"js(
'use strict';
const lines = text => text.split('\n').map(line => line.split('\t'));
const tip = document.getElementById('the_tip');

function addTips(svg) {
  let all;
  const read = () => [...svg.querySelectorAll('[data-tips]')].flatMap(part => {
    const [titles, ...points] = lines(part.dataset.tips);
    return points.map(([x, y, ...values]) => ({part, titles, values, x: +x, y: +y}));
  });
  const show = event => {
    const toScreen = svg.getScreenCTM();
    const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(toScreen.inverse());
    let nearest, least = 20 / toScreen.a;
    for (const point of all ??= read()) {
      const apart = Math.hypot(point.x - at.x, point.y - at.y);
      if (apart <= least && !point.part.classList.contains('off')) [nearest, least] = [point, apart];
    }
    tip.hidden = !nearest;
    if (!nearest) return;
    const [label, ...titles] = nearest.titles;
    const values = nearest.values.map((value, i) => titles[i] ? `${titles[i]}: ${value}` : value);
    tip.textContent = [label, ...values].filter(Boolean).join('\n');
    const {x, y} = new DOMPoint(nearest.x, nearest.y).matrixTransform(toScreen);
    const room = document.documentElement.clientWidth - tip.offsetWidth;
    tip.style.left = `${scrollX + Math.max(0, Math.min(x + 8, room))}px`;
    tip.style.top = `${scrollY + y - tip.offsetHeight - 8}px`;
  };
  svg.addEventListener('pointermove', show);
  svg.addEventListener('pointerdown', show);
  svg.addEventListener('pointerleave', event => tip.hidden ||= event.pointerType === 'mouse');
}

function addSwitch(svg, key) {
  const toggle = () => {
    for (const part of svg.querySelectorAll(`[data-key="${key.dataset.key}"]`))
      part.classList.toggle('off');
    key.ariaPressed = !key.classList.contains('off');
  };
  key.setAttribute('role', 'button');
  key.tabIndex = 0;
  key.ariaPressed = true;
  key.addEventListener('click', toggle);
  key.addEventListener('keydown', event => {
    if (event.key !== 'Enter' && event.key !== ' ') return;
    event.preventDefault();
    toggle();
  });
}

function addSlider(svg, cursor) {
  const steps = lines(cursor.dataset.steps).slice(1);
  const control = document.getElementById('a_slider').content.firstElementChild.cloneNode(true);
  const slider = control.querySelector('input');
  const show = () => {
    const [x, y, text] = steps[slider.value];
    cursor.setAttribute('transform', `translate(${x} ${y})`);
    control.querySelector('output').textContent = text;
    for (const shape of svg.querySelectorAll('[data-gone]'))
      shape.classList.toggle('gone', +shape.dataset.gone <= +slider.value);
  };
  slider.max = steps.length - 1;
  slider.addEventListener('input', show);
  svg.parentElement.after(control);
  show();
}

for (const svg of document.querySelectorAll('figure svg')) {
  addTips(svg);
  svg.querySelectorAll('.key').forEach(key => addSwitch(svg, key));
  svg.querySelectorAll('.cursor').forEach(cursor => addSlider(svg, cursor));
}
)js";

}  // namespace netfray::report
