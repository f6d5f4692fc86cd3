export function handler(_request, response) {
  response.json({});
}
