import type { Wording } from './wording.js';

// A model wrote this translation. Have a native speaker read it before you rely on it.
export const german: Wording = {
  card: ({ brand, lastFour }) => `${brand} mit den Endziffern ${lastFour}`,
  sandboxSummary: '(Testumgebung: Es fließt kein Geld.)',
  payment: {
    summary: ({ amount, card, account }) =>
      `Die Karte ${card} mit ${amount} für das Konto ${account} belasten?`,
    repeatWarning: 'Derselbe Betrag wurde kürzlich auf dieses Konto gezahlt.',
    paid: ({ amount, card, account }) =>
      `${amount} wurden mit der Karte ${card} für das Konto ${account} bezahlt.`,
    failed: ({ amount, card, account }) =>
      `Die Zahlung von ${amount} mit der Karte ${card} für das Konto ${account} ist fehlgeschlagen.`,
    challenged: ({ amount, card, account }) =>
      `Die Zahlung von ${amount} mit der Karte ${card} für das Konto ${account} wartet auf Ihre Bestätigung bei Ihrer Bank.`,
    unknown: ({ amount, card, account }) =>
      `Es ist noch nicht bekannt, ob die Zahlung von ${amount} mit der Karte ${card} für das Konto ${account} erfolgt ist. Bitte fragen Sie nach, bevor Sie erneut zahlen.`,
    bankLabel: 'Bei Ihrer Bank bestätigen',
    nothingCharged: 'Es wurde nichts abgebucht.',
    sandbox: 'Testzahlung: Es ist kein Geld geflossen.',
  },
  paymentFailures: {
    generic_decline: 'Die Karte wurde abgelehnt.',
    insufficient_funds: 'Die Karte wurde mangels Deckung abgelehnt.',
    expired_card: 'Die Karte ist abgelaufen.',
    incorrect_cvc: 'Der Sicherheitscode ist falsch.',
    authentication_required:
      'Die Bank hat eine Authentifizierung verlangt, die nicht gelungen ist.',
    abandoned: 'Die Zahlung wurde unterbrochen und storniert.',
    cancelled: 'Sie wurde auf Ihren Wunsch storniert.',
    card_number_refused: 'Kartennummern können im Chat nicht angenommen werden.',
    expired: 'Der Link dazu ist abgelaufen.',
    replaced: 'Der Link dazu wurde geschlossen und durch eine neuere Zahlung ersetzt.',
    payment_method_spent: 'Diese Eingabe der Karte wurde bereits verwendet.',
    gateway_refused: 'Der Zahlungsdienst hat die Anfrage abgelehnt.',
  },
  link: {
    label: ({ amount }) => `${amount} bezahlen`,
    ready: ({ amount, account }) =>
      `Der Link zur Zahlung von ${amount} für das Konto ${account} ist bereit und wartet auf Ihre Zahlung.`,
    notReady: ({ amount, account }) =>
      `Der Link zur Zahlung von ${amount} für das Konto ${account} ist noch nicht bereit.`,
    paid: ({ amount, account }) => `${amount} wurden per Link für das Konto ${account} bezahlt.`,
    expired: ({ amount, account }) =>
      `Der Link zur Zahlung von ${amount} für das Konto ${account} ist abgelaufen. Es wurde nichts abgebucht.`,
    replaced: ({ amount, account }) =>
      `Der Link zur Zahlung von ${amount} für das Konto ${account} wurde geschlossen und durch eine neuere Zahlung ersetzt.`,
    cancelled: ({ amount, account }) =>
      `Der Link zur Zahlung von ${amount} für das Konto ${account} wurde auf Ihren Wunsch geschlossen. Es wurde nichts abgebucht.`,
    failed: ({ amount, account }) =>
      `Der Link zur Zahlung von ${amount} für das Konto ${account} konnte nicht erstellt werden.`,
  },
  refund: {
    summary: ({ amount, paid, how, account, day }) =>
      `${amount} von den ${paid} erstatten, die am ${day} (UTC) ${how} für das Konto ${account} bezahlt wurden?`,
    withCard: ({ card }) => `mit der Karte ${card}`,
    byLink: 'per Link',
    toCard: ({ card }) => `auf die Karte ${card}`,
    toLinkCard: 'auf die beim Link verwendete Karte',
    refunded: ({ amount, to, account }) =>
      `${amount} wurden ${to} für das Konto ${account} erstattet.`,
    failed: ({ amount, to, account }) =>
      `Die Erstattung von ${amount} ${to} für das Konto ${account} ist fehlgeschlagen.`,
    underWay: ({ amount, to, account }) =>
      `Die Erstattung von ${amount} ${to} für das Konto ${account} ist unterwegs.`,
    nothingRefunded: 'Es wurde nichts erstattet.',
    sandbox: 'Testerstattung: Es ist kein Geld geflossen.',
  },
  join: {
    summary: ({ group, amount, account }) =>
      `${group} beitreten und den Beitrag von ${amount} dem Konto ${account} berechnen?`,
    joined: ({ group, amount, account }) =>
      `Sie sind ${group} beigetreten. Der Beitrag von ${amount} wurde dem Konto ${account} berechnet.`,
  },
  verification: {
    subject: 'Ihr Code',
    body: ({ code, minutes }) =>
      `Ihr Code lautet ${code}. Er gilt einmal, ${minutes} Minuten lang, in dem Chat, in dem Sie ihn angefordert haben. Geben Sie ihn nicht weiter. Wenn Sie ihn nicht angefordert haben, ignorieren Sie diese E-Mail.`,
    sent: ({ email }) => `Wenn ${email} zu einem Mitglied gehört, ist ein Code dorthin unterwegs.`,
    verified: 'Ihre Identität ist für dieses Gespräch bestätigt.',
  },
  refundFailures: {
    refused: 'Der Zahlungsdienst hat sie abgelehnt.',
    not_delivered: 'Das Geld konnte nicht auf die Karte zurückgebucht werden.',
  },
};
