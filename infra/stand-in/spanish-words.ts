// Tools speak English to the model. These are the reference app's words, and a few usual ones.
// The agent hides a bare card number or code only after a question that names it.
const names = new Map([
  ['amount', 'el importe'],
  ['billing id', 'el número de cuenta'],
  ['card number', 'el número de la tarjeta'],
  ['credit card number', 'el número de la tarjeta'],
  ['expiry date', 'la fecha de caducidad'],
  ['cvc', 'el CVC'],
  ['cvv', 'el CVC'],
  ['name', 'el nombre'],
  ['email', 'el correo'],
  ['card', 'la tarjeta'],
  ['status', 'el estado'],
  ['created date time', 'la fecha'],
  ['create payment link', 'el enlace de pago'],
  ['process payment', 'el pago'],
  ['refund payment', 'el reembolso'],
]);

const values: [RegExp, string][] = [
  [/ owed$/, ' por pagar'],
  [/ in credit$/, ' a favor'],
  [/ ending (?=\d{4}$)/, ' terminada en '],
  [/^succeeded$/, 'completado'],
  [/^pending$/, 'pendiente'],
  [/^failed$/, 'fallido'],
  [/^closed$/, 'cerrada'],
  [/^not known$/, 'no se sabe'],
  [/^payment link$/, 'enlace de pago'],
  [/^Sandbox payment: .*/, 'Pago de prueba: no se movió dinero.'],
];

const causes = new Map([
  ['not_found', 'No se ha encontrado.'],
  ['invalid_arguments', 'Ese valor no sirve.'],
  ['card_declined', 'La tarjeta ha sido rechazada.'],
  ['account_inactive', 'Esa cuenta está cerrada.'],
  ['payment_pending', 'Hay otro pago en curso.'],
  ['payments_locked', 'Tras varios rechazos, hay que esperar para pagar.'],
  ['not_withdrawn', 'Ya no se podía anular.'],
]);

const englishSentence =
  /\b(the|is|are|was|be|has|have|it|its|that|this|of|and|or|in|by|to|for|with|one)\b.*[.!?]$/is;

export function nameInSpanish(words: string): string | undefined {
  return names.get(words);
}

/** Data stays as it is. An English sentence gives nothing, since the stand-in cannot translate one. */
export function quoteInSpanish(text: string): string {
  if (englishSentence.test(text)) return '';
  return values.reduce((said, [english, spanish]) => said.replace(english, spanish), text);
}

export function explainInSpanish(code: string, message: string): string {
  return quoteInSpanish(message) || (causes.get(code) ?? `El código del error es ${code}.`);
}
