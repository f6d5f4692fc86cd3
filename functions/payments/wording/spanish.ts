import type { Wording } from './wording.js';

// A model wrote this translation. Have a native speaker read it before you rely on it.
export const spanish: Wording = {
  card: ({ brand, lastFour }) => `${brand} terminada en ${lastFour}`,
  sandboxSummary: '(Entorno de pruebas: no se mueve dinero.)',
  payment: {
    summary: ({ amount, card, account }) =>
      `¿Cobrar ${amount} a la tarjeta ${card} para la cuenta ${account}?`,
    repeatWarning: 'Hace poco se pagó el mismo importe a esta cuenta.',
    paid: ({ amount, card, account }) =>
      `Se pagaron ${amount} con la tarjeta ${card} para la cuenta ${account}.`,
    failed: ({ amount, card, account }) =>
      `El pago de ${amount} con la tarjeta ${card} para la cuenta ${account} no se realizó.`,
    challenged: ({ amount, card, account }) =>
      `El pago de ${amount} con la tarjeta ${card} para la cuenta ${account} está a la espera de que lo confirme con su banco.`,
    unknown: ({ amount, card, account }) =>
      `Aún no se sabe si se realizó el pago de ${amount} con la tarjeta ${card} para la cuenta ${account}. Pregunte por él antes de volver a pagar.`,
    bankLabel: 'Confirmar con su banco',
    nothingCharged: 'No se cobró nada.',
    sandbox: 'Pago de prueba: no se movió dinero.',
  },
  paymentFailures: {
    generic_decline: 'La tarjeta fue rechazada.',
    insufficient_funds: 'La tarjeta fue rechazada por falta de fondos.',
    expired_card: 'La tarjeta ha caducado.',
    incorrect_cvc: 'El código de seguridad es incorrecto.',
    authentication_required:
      'El banco pidió al titular de la tarjeta que se autenticara, y la autenticación falló.',
    abandoned: 'El pago se interrumpió y se ha cancelado.',
    cancelled: 'Se canceló a petición suya.',
    card_number_refused: 'No se pueden aceptar números de tarjeta en el chat.',
    expired: 'Su enlace ha caducado.',
    replaced: 'Su enlace se cerró y fue sustituido por un pago más reciente.',
    payment_method_spent: 'Esos datos de la tarjeta ya se usaron y hay que introducirlos de nuevo.',
    gateway_refused: 'El servicio de pagos rechazó la solicitud.',
  },
  link: {
    label: ({ amount }) => `Pagar ${amount}`,
    ready: ({ amount, account }) =>
      `El enlace para pagar ${amount} de la cuenta ${account} está listo y a la espera de su pago.`,
    notReady: ({ amount, account }) =>
      `El enlace para pagar ${amount} de la cuenta ${account} aún no está listo.`,
    paid: ({ amount, account }) =>
      `Se pagaron ${amount} mediante un enlace para la cuenta ${account}.`,
    expired: ({ amount, account }) =>
      `El enlace para pagar ${amount} de la cuenta ${account} ha caducado. No se cobró nada.`,
    replaced: ({ amount, account }) =>
      `El enlace para pagar ${amount} de la cuenta ${account} se cerró y fue sustituido por un pago más reciente.`,
    cancelled: ({ amount, account }) =>
      `El enlace para pagar ${amount} de la cuenta ${account} se canceló a petición suya. No se cobró nada.`,
    failed: ({ amount, account }) =>
      `No se pudo crear el enlace para pagar ${amount} de la cuenta ${account}.`,
  },
  refund: {
    summary: ({ amount, paid, how, account, day }) =>
      `¿Reembolsar ${amount} de los ${paid} pagados ${how} para la cuenta ${account} el ${day} (UTC)?`,
    withCard: ({ card }) => `con la tarjeta ${card}`,
    byLink: 'mediante un enlace',
    toCard: ({ card }) => `a la tarjeta ${card}`,
    toLinkCard: 'a la tarjeta usada en el enlace',
    refunded: ({ amount, to, account }) =>
      `Se reembolsaron ${amount} ${to} para la cuenta ${account}.`,
    failed: ({ amount, to, account }) =>
      `El reembolso de ${amount} ${to} para la cuenta ${account} no se realizó.`,
    underWay: ({ amount, to, account }) =>
      `El reembolso de ${amount} ${to} para la cuenta ${account} está en camino.`,
    nothingRefunded: 'No se reembolsó nada.',
    sandbox: 'Reembolso de prueba: no se movió dinero.',
  },
  join: {
    summary: ({ group, amount, account }) =>
      `¿Unirse a ${group} y añadir su cuota de ${amount} a la cuenta ${account}?`,
    joined: ({ group, amount, account }) =>
      `Se ha unido a ${group}. Su cuota de ${amount} se añadió a la cuenta ${account}.`,
  },
  verification: {
    subject: 'Su código',
    body: ({ code, minutes }) =>
      `Su código es ${code}. Sirve una sola vez, durante ${minutes} minutos, en el chat donde lo pidió. No se lo dé a nadie más. Si no lo pidió, ignore este correo.`,
    sent: ({ email }) => `Si ${email} pertenece a un miembro, recibirá allí un código.`,
    verified: 'Su identidad está verificada para esta conversación.',
  },
  refundFailures: {
    refused: 'El servicio de pagos lo rechazó.',
    not_delivered: 'No se pudo devolver el dinero a la tarjeta.',
  },
};
