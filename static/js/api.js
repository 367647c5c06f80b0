"use strict";

const reference = document.getElementById("reference");

SwaggerUIBundle({
  domNode: reference,
  url: reference.dataset.schema,
  // Otherwise it would ask an outside host to check the schema.
  validatorUrl: null,
  defaultModelsExpandDepth: -1,
  // The page has a heading of its own.
  plugins: [() => ({ components: { InfoContainer: () => null } })],
  requestInterceptor(request) {
    request.headers["X-CSRFToken"] = reference.dataset.csrf;
    return request;
  },
});
