// The API's operations in Swagger UI. The page has its own frame, and its requests go by the session.

const reference = document.getElementById("reference");

function OperationsOnly({ React, getComponent }) {
  const parts = () => [getComponent("SvgAssets"), getComponent("operations", true)];
  const Layout = () => React.createElement("div", { className: "swagger-ui" }, ...parts().map((part) => React.createElement(part)));
  return { components: { Layout } };
}

fetch(reference.dataset.schema)
  .then((answer) => answer.json())
  .then((spec) =>
    SwaggerUIBundle({
      domNode: reference,
      spec,
      plugins: [OperationsOnly],
      layout: "Layout",
      requestInterceptor(request) {
        request.headers["X-CSRFToken"] = reference.dataset.csrf;
        return request;
      },
    }),
  );
