import type { SensitiveKind } from '../tool/protocol/manifest.js';
import { foldText } from './fold-text.js';
import { namesIdNumber } from './ids.js';
import * as names from './names.js';

const REQUEST =
  /[?؟¿]|:[\s*]*$|\b(please|enter|send|provide|give|need|type|tell|share|try|check|have your|por favor|necesito|bitte|brauche|veuillez|besoin|preciso)\b/im;
const ONCE_MORE = /\b(again|re-?(enter|send|type)|check (it|that|the (number|digits)))\b/i;
const OTHER_QUESTION = /\b(how (much|many)|where|when|anything else)\b/i;
const WHOLE_CARD =
  /n[uú]m[beém]|numa|details|info|номер|番号|号|번호|رقم|\b(another|different|new|which|what|rest of \w+) card/iu;
const BESIDE_CARD = /\b(zip|post(al)? ?code|phone|last (four|4))\b/i;

const PUT_OFF =
  /\b(next|later|afterwards?|after (that|this)|danach|später|anschließend|luego|después|más tarde|ensuite|plus tard|depois|dopo|daarna)\b|потом|позже|後で|稍后/i;

/** `AMOUNT` stands before `CVV` if it was asked for first. An `ID` is any other long number. */
export type AskedFor = SensitiveKind | 'ONE_TIME_CODE' | 'AMOUNT' | 'ID';

/** What a reply asks for, which decides how a bare number in the next message is read. */
export function readAskedFor(reply: string): AskedFor[] {
  const { plain } = foldText(reply);
  const sentences = plain.split(/(?<=\D[.!?] |[.!?]\n|。|[^ -~]\?(?! ))/);
  const first = sentences.findIndex((sentence) => REQUEST.test(sentence));
  const requests = first === -1 ? [] : sentences.slice(first);
  const request = requests.join('');

  // A mention is not a request, as in "That card number is saved. Where do you live?"
  const ofCard = ONCE_MORE.test(request) ? plain : request;
  const card =
    names.CARD_NAME.test(ofCard) && WHOLE_CARD.test(ofCard) && !BESIDE_CARD.test(request);
  const amount = requests.some((each) => REQUEST.test(each) && names.AMOUNT_NAME.test(each));
  // A code has no checksum to find it by, so a mention counts unless another question follows.
  const asksOther = amount || names.OTHER_THING.test(request) || OTHER_QUESTION.test(request);
  const ofCode = asksOther ? requests.filter(asksNow).join('') : plain;
  const isOneTime = sentences.some((each) => names.ONE_TIME.test(each) && /code|digit/i.test(each));
  const code = names.CODE_NAME.test(ofCode) || (names.SHARED_CODE_NAME.test(ofCode) && !isOneTime);
  const [beforeAmount = ''] = amount ? request.split(names.AMOUNT_NAME) : [];
  const codeIsFirst =
    code && [names.CODE_NAME, names.SHARED_CODE_NAME].some((name) => name.test(beforeAmount));
  const asked: (AskedFor | false)[] = [
    card && 'CARD',
    amount && !codeIsFirst && 'AMOUNT',
    code ? 'CVV' : isOneTime && 'ONE_TIME_CODE',
    amount && codeIsFirst && 'AMOUNT',
    !card && namesIdNumber(request) && 'ID',
  ];
  return asked.filter((kind) => kind !== false);
}

/** Not so "I will need the security code next" or "I already have the CVC." */
function asksNow(sentence: string): boolean {
  if (/[?؟]/.test(sentence) || names.AMOUNT_NAME.test(sentence)) return true;
  return (
    !PUT_OFF.test(sentence) && !/\b(I|we)( already)?( have|'ve got) (your|the)\b/i.test(sentence)
  );
}
