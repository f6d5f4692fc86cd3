import type { Span } from './fold-text.js';
import * as names from './names.js';

// Whether a number that looks like a card is called something else, such as an order.

const { LETTER } = names;
const THING =
  `(?<!${LETTER})(?:order|invoice|ref|reference|tracking|parcel|shipment|booking|reservation|confirmation|ticket|voucher|coupon|serial|barcode|policy|licen[cs]e key|id|(?:gift|loyalty|member(?:ship)?|library|sim) ?card` +
  `|bestell${LETTER}*|auftrag${LETTER}*|rechnung${LETTER}*|buchung${LETTER}*|sendung${LETTER}*|gutschein${LETTER}*|pedido|orden|encomenda|fac?tura|fattura|facture|factuur|reserva|réservation|prenotazione|commande|ordine|colis|envío|cup[oó][nm]|refer[eê]ncia|référence|zamówieni${LETTER}|sipariş${LETTER}*|pesanan|заказ${LETTER}*|брон${LETTER}+|замовлення|ऑर्डर)` +
  '|注文|予約|伝票|追跡|订单|訂單|预订|运单|주문|예약|طلب(?:ي|ية)?|حجز|คำสั่งซื้อ';
const NUMBER = `(?<!${LETTER})(?:number|no|nr|id|code|reference|n[uú]m[eé]ro|nummer|n[º°]|c[oó]digo|номер|numarası|नंबर)(?!${LETTER})|(?<=${LETTER})(?:nummer|code)|番号|编?号|號|번호|رقم`;
const IS = `(?<!${LETTER})(?:is|was|should be|ist|lautet|war|es(?: el)?|est(?: le)?|é(?: o)?|è)|[は是为는은]`;
/** What may stand between a name and its number, which may itself begin as "INV-" does. */
const LINK = `(?:[^\\p{L}\\d,;.!?\\n]|(?<=\\b(?:no|nr|ref))\\.|${NUMBER}|${IS}){0,10}(?:[a-z\\d]{1,8}-){0,2}`;
const NO_THING =
  '(?!(?:my|the|this|that|its|new|other|long|full|right|correct|security|digit|credit|bank|discover|diners|jcb|unionpay|with|use|is|and)\\b)';
/** Any "customer number", "Kundennummer" or "número de cliente", so that no list has to name them all. */
const ANY_NUMBER = `(?<!${LETTER})(?:${NO_THING}${LETTER}{3,}(?: number|nummer)|n[uú]m[eé]ro d[eio] ${LETTER}{3,})`;

const endsInThing = names.endsIn(THING, LINK);
const endsInAnyNumber = names.endsIn(ANY_NUMBER, LINK);
const endsInAddress = names.endsIn('https?://[^\\s"]*');
const LONGEST_ADDRESS = 2000;
const ASKS = new RegExp(
  `(?:${THING})[ -]?(?:${NUMBER})|(?:${NUMBER}).{1,12}(?:${THING})|${ANY_NUMBER}`,
  'i',
);
const PHONE = /phone|mobil|tel[eé]|télé|handy/i;
const HAS_NUMBER_WORD = new RegExp(NUMBER, 'i');

/** For a question, as in "What is your order number?" */
export function namesIdNumber(text: string): boolean {
  return (
    HAS_NUMBER_WORD.test(text) &&
    ASKS.test(text) &&
    !PHONE.test(text) &&
    !names.CARD_NAME.test(text)
  );
}

/** What the words around it make of a number. A card's name, expiry or code outweighs any other. */
export function readCalled(plain: string, { start, end }: Span): 'card' | 'id' | undefined {
  const before = names.textBefore(plain, start);
  // The words of an address say nothing about its parts.
  if (endsInAddress(plain.slice(Math.max(0, start - LONGEST_ADDRESS), start))) return 'id';
  const after = names.textAfter(plain, end);
  // In "order 5105105105105100 with 4242 4242 4242 4242, cvc 123" the code is the other number's.
  const [words = ''] = /^\D*(?:\d\d? ?\/ ?\d{2,4}\D*)?/.exec(after) ?? [];
  const hasCode = names.CODE_NAME.test(words) || names.SHARED_CODE_NAME.test(words);
  if (names.endsInCardName(before) || names.EXPIRY_FOLLOWS.test(after) || hasCode) return 'card';
  return endsInThing(before) || endsInAnyNumber(before) ? 'id' : undefined;
}
