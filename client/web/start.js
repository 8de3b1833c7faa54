// Checks that this browser can run the game, and only then loads the rest of the page.
// This is a classic script in old syntax, so that an old browser can still say what it lacks.

(function () {
  "use strict";

  var UPDATE = "Open this link in a recent Firefox, Chrome, Edge or Safari.";
  var folder = document.currentScript.src.replace(/[^/]*$/, "");

  // Replaces the form with a problem that only a reload can mend. The modules call it too.
  window.showProblem = function (title, advice, detail) {
    var problem = document.getElementById("problem");
    if (!problem.hidden) return;
    problem.hidden = false;
    document.getElementById("problem-title").textContent = title;
    document.getElementById("problem-advice").textContent = advice;
    document.getElementById("problem-detail").textContent = detail || "";
    document.getElementById("join").hidden = true;
    document.getElementById("front").hidden = false;
    document.getElementById("reload").focus();
  };

  document.getElementById("reload").onclick = function () {
    location.reload();
  };

  function hasWebGl2() {
    var context = document.createElement("canvas").getContext("webgl2");
    var release = context && context.getExtension("WEBGL_lose_context");
    if (release) release.loseContext();
    return Boolean(context);
  }

  function tooOld(event) {
    if (event.error instanceof SyntaxError) showProblem("This browser is too old", UPDATE, event.message);
  }

  var main = document.createElement("script");
  if (typeof WebAssembly !== "object") {
    showProblem(
      "This browser has no WebAssembly",
      "Sortie needs it to run. A strict security mode may have turned it off: allow it for this site. " + UPDATE
    );
  } else if (!hasWebGl2()) {
    showProblem(
      "This browser has no WebGL2",
      "Sortie needs it to draw. Turn on graphics acceleration in the browser's settings, or update your graphics driver. " + UPDATE
    );
  } else if (!("noModule" in main) || !WebAssembly.compileStreaming) {
    showProblem("This browser is too old", UPDATE);
  } else {
    window.addEventListener("error", tooOld);
    main.type = "module";
    main.src = folder + "main.js";
    main.onload = function () {
      window.removeEventListener("error", tooOld);
    };
    main.onerror = function () {
      showProblem("The page did not arrive whole", "Check your connection, and reload.");
    };
    document.head.appendChild(main);
  }
})();
