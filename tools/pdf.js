// Replace each moving figure with a few of its frames, by working its controls as a reader would.
() => {
  // As many as leave room for prose on the page: two rows of single panels, or of pairs.
  const MOST_PANELS = 4;

  const spread = (length, count) =>
    Array.from({ length: count }, (_, i) => Math.round((i * (length - 1)) / (count - 1)));

  // A setting is a function that sets the controls, and returns their reading.
  function sliderStops(slider) {
    return Array.from({ length: Number(slider.max) + 1 }, (_, stop) => () => {
      slider.value = stop;
      slider.dispatchEvent(new Event("input"));
      return slider.ariaValueText;
    });
  }

  // A cell chooses its frames with tags such as "still:3" or, for a drag, "still:left".
  function wantedOf(figure) {
    const tags = [...figure.closest(".cell").classList];
    return tags.flatMap((tag) => tag.match(/^tag_still:(.+)/)?.[1] ?? []);
  }

  function sliderSettings(figure, slider) {
    const start = slider.valueAsNumber;
    const stops = sliderStops(slider);
    const wanted = wantedOf(figure);
    let chosen;
    if (wanted.length) {
      const names = stops.map((go) => go().replaceAll(" ", "_"));
      chosen = wanted.map((name) => names.indexOf(name));
      if (chosen.includes(-1)) throw new Error(`The stills ${wanted} are not all among ${names}.`);
    } else {
      // Evenly spaced, with the start in place of the nearest of them.
      const room = Math.max(2, Math.floor(MOST_PANELS / figure.querySelectorAll(".panel").length));
      chosen = spread(stops.length, room);
      const distances = chosen.map((stop) => Math.abs(stop - start));
      chosen[distances.indexOf(Math.min(...distances))] = start;
    }
    return [...new Set(chosen)].map((stop) => () => `${slider.ariaLabel}: ${stops[stop]()}`);
  }

  function settingsOf(figure) {
    const slider = figure.querySelector(".control [type=range]");
    const options = [...figure.querySelectorAll(".control [type=radio]")];
    const handle = figure.querySelector(".handle");
    const points = [...figure.querySelectorAll(".plane button")];
    if (options.length)
      return options.map((option) => () => {
        option.click();
        const chosen = `${option.closest(".control").ariaLabel}: ${option.parentElement.textContent}`;
        return slider ? `${chosen}. ${slider.ariaLabel}: ${slider.ariaValueText}` : chosen;
      });
    if (slider) return sliderSettings(figure, slider);
    if (handle) {
      const [way = "right"] = wantedOf(figure);
      const key = { left: "ArrowLeft", right: "ArrowRight", up: "ArrowUp", down: "ArrowDown" }[way];
      const dragToTheEdge = () => {
        for (let place; place !== handle.style.cssText; ) {
          place = handle.style.cssText;
          handle.dispatchEvent(new KeyboardEvent("keydown", { key }));
        }
        return `Dragged ${way}`;
      };
      return [() => "At first", dragToTheEdge];
    }
    const pick = (point, reading) => () => (point.click(), reading);
    return [pick(points[0], "After one pick"), pick(points.at(-1), "After two")];
  }

  function still(figure, reading) {
    const element = Object.assign(document.createElement("div"), { className: "frame" });
    const title = Object.assign(document.createElement("b"), { textContent: reading });
    const [panels, says] = [".panels", ".says"].map((s) => figure.querySelector(s).cloneNode(true));
    panels.querySelectorAll("button").forEach((button) => {
      const ring = Object.assign(document.createElement("span"), { className: "dragged" });
      ring.style.cssText = button.style.cssText;
      button.replaceWith(...(button.matches(".handle") ? [ring] : []));
    });
    says.removeAttribute("style");
    element.append(title, panels, says);
    return element;
  }

  for (const figure of document.querySelectorAll(".kmeans-figure:has(.control)")) {
    const frames = Object.assign(document.createElement("div"), { className: "frames" });
    frames.append(...settingsOf(figure).map((set) => still(figure, set())));
    figure.querySelector(".panels").parentElement.replaceChildren(frames);
  }
}
