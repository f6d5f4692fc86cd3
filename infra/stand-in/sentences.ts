import { explainInSpanish, nameInSpanish, quoteInSpanish } from './spanish-words.js';
import { humanize } from './words.js';

const english = {
  intro: 'I am an offline stand-in: keyword matching, and no language model.',
  cannotSee: 'I cannot see what is in a file, but I can pass it to a tool.',
  lacksStart: 'I no longer have the start of this conversation.',
  guest: 'You are a guest, so I have only the tools for guests.',
  attach: (name: string): string => `Can you attach the ${humanize(name)}?`,
  noTools: 'I have no tools to call.',
  useWords: 'Use words from what my tools do:',
  whatIs: (name: string): string => `What is the ${humanize(name)}?`,
  label: humanize,
  quote: (text: string): string => text,
  cause: (_code: string, message: string): string => message,
  unsure: 'I am not sure how to read that amount. Please give it as one plain number.',
  /** What follows the question, from the parameter's description, which is English. */
  explain: (meaning: string): string => meaning,
  whichOne: 'Which one do you mean?',
  forExample: 'For example,',
  oneOf: 'One of:',
  yesOrNo: ['yes', 'no'],
  news: 'There is news',
  of: (tool: string): string => `of "${humanize(tool)}"`,
  done: 'Done.',
  found: 'Here is what I found:',
  nothingFound: 'I found nothing.',
  showMore: 'Say "show more" for the next page.',
  noMore: 'There are no more.',
  unknown: 'It is not known yet whether that went through, so I will not repeat it.',
  pending: 'That is not done yet. You will hear when it ends.',
  declined: 'All right, that was not done.',
  whatToChange: 'That was declined. Tell me what to change, or say "try again".',
  failed: 'That did not work.',
  dropped: 'All right, I have dropped that.',
  withdrawn: 'All right, that is withdrawn.',
  nothingOpen: 'I found nothing to withdraw. What is done or under way stays so.',
  stillOpen: (tool: string): string =>
    `Your earlier request is still open: ${humanize(tool)}. To withdraw it, say "cancel that request".`,
  cannotAnswer: 'I cannot answer that, since I only match keywords. Nothing is done yet.',
  notDoneYet: 'Nothing is done yet.',
  mayNotCall: 'I may not call a tool right now.',
};

export type Sentences = typeof english;

const spanish: Sentences = {
  intro: 'Soy un sustituto sin conexión: busco palabras clave y no soy un modelo de lenguaje.',
  cannotSee: 'No puedo ver qué hay en un archivo, pero puedo pasarlo a una herramienta.',
  lacksStart: 'Ya no tengo el principio de esta conversación.',
  guest: 'No se ha identificado, así que solo tengo las herramientas para invitados.',
  attach: (name) => `¿Puede adjuntar el archivo para «${name}»?`,
  noTools: 'No tengo herramientas.',
  useWords: 'Use palabras como pagar, saldo o enlace, o las de mis herramientas:',
  whatIs: (name) => `¿Cuál es ${nameInSpanish(humanize(name)) ?? `el valor de «${name}»`}?`,
  label: (name) => nameInSpanish(humanize(name))?.replace(/^(el|la) /, '') ?? name,
  quote: quoteInSpanish,
  cause: explainInSpanish,
  unsure: 'No sé bien cómo leer ese importe. Escríbalo como un solo número.',
  explain: (meaning) =>
    /security code|\bcv[cv]\b/i.test(meaning) ? 'Es el código de seguridad.' : '',
  whichOne: '¿A cuál se refiere?',
  forExample: 'Por ejemplo,',
  oneOf: 'Opciones:',
  yesOrNo: ['sí', 'no'],
  news: 'Hay novedades',
  of: (tool) => `sobre ${nameInSpanish(humanize(tool)) ?? `«${tool}»`}`,
  done: 'Hecho.',
  found: 'Esto es lo que he encontrado:',
  nothingFound: 'No he encontrado nada.',
  showMore: 'Diga "más" para ver la página siguiente.',
  noMore: 'No hay más.',
  unknown: 'Aún no se sabe si se hizo, así que no lo repetiré.',
  pending: 'Eso aún no ha terminado. Le avisaremos cuando termine.',
  declined: 'De acuerdo, no se ha hecho.',
  whatToChange: 'Eso se rechazó. Dígame qué quiere cambiar, o diga "otra vez".',
  failed: 'No ha funcionado.',
  dropped: 'De acuerdo, lo dejo.',
  withdrawn: 'De acuerdo, queda anulado.',
  nothingOpen: 'No he encontrado nada que anular. Lo que está hecho o en curso sigue igual.',
  stillOpen: (tool) =>
    `Su solicitud anterior sigue abierta: ${nameInSpanish(humanize(tool)) ?? `«${tool}»`}. Para anularla, diga "cancela esa solicitud".`,
  cannotAnswer:
    'No puedo responder a eso, porque solo busco palabras clave. Aún no se ha hecho nada.',
  notDoneYet: 'Aún no se ha hecho nada.',
  mayNotCall: 'Ahora no puedo usar ninguna herramienta.',
};

/** An earlier reply may be in either language, since a user's locale can change. */
export const allSentences = [english, spanish];

export function chooseSentences(locale = ''): Sentences {
  return /^es(-|$)/.test(locale) ? spanish : english;
}
