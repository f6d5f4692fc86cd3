import type { Wording } from './wording.js';

// A model wrote this translation. Have a native speaker read it before you rely on it.
export const french: Wording = {
  card: ({ brand, lastFour }) => `${brand} se terminant par ${lastFour}`,
  sandboxSummary: '(Environnement de test : aucun argent ne circule.)',
  payment: {
    summary: ({ amount, card, account }) =>
      `Débiter ${amount} de la carte ${card} pour le compte ${account} ?`,
    repeatWarning: 'Le même montant a été payé récemment sur ce compte.',
    paid: ({ amount, card, account }) =>
      `Paiement de ${amount} effectué avec la carte ${card} pour le compte ${account}.`,
    failed: ({ amount, card, account }) =>
      `Le paiement de ${amount} avec la carte ${card} pour le compte ${account} n’a pas abouti.`,
    challenged: ({ amount, card, account }) =>
      `Le paiement de ${amount} avec la carte ${card} pour le compte ${account} attend votre confirmation auprès de votre banque.`,
    unknown: ({ amount, card, account }) =>
      `On ne sait pas encore si le paiement de ${amount} avec la carte ${card} pour le compte ${account} a abouti. Renseignez-vous avant de payer à nouveau.`,
    bankLabel: 'Confirmer auprès de votre banque',
    nothingCharged: 'Rien n’a été débité.',
    sandbox: 'Paiement de test : aucun argent n’a circulé.',
  },
  paymentFailures: {
    generic_decline: 'La carte a été refusée.',
    insufficient_funds: 'La carte a été refusée pour fonds insuffisants.',
    expired_card: 'La carte a expiré.',
    incorrect_cvc: 'Le code de sécurité est incorrect.',
    authentication_required:
      'La banque a demandé au titulaire de la carte de s’authentifier, et cela a échoué.',
    abandoned: 'Le paiement a été interrompu, puis annulé.',
    cancelled: 'Il a été annulé à votre demande.',
    card_number_refused: 'Les numéros de carte ne sont pas acceptés dans le chat.',
    expired: 'Son lien a expiré.',
    replaced: 'Son lien a été fermé et remplacé par un paiement plus récent.',
    payment_method_spent: 'Cette saisie de la carte a déjà été utilisée.',
    gateway_refused: 'Le service de paiement a refusé la demande.',
  },
  link: {
    label: ({ amount }) => `Payer ${amount}`,
    ready: ({ amount, account }) =>
      `Le lien pour payer ${amount} pour le compte ${account} est prêt et attend votre paiement.`,
    notReady: ({ amount, account }) =>
      `Le lien pour payer ${amount} pour le compte ${account} n’est pas encore prêt.`,
    paid: ({ amount, account }) =>
      `Paiement de ${amount} effectué par lien pour le compte ${account}.`,
    expired: ({ amount, account }) =>
      `Le lien pour payer ${amount} pour le compte ${account} a expiré. Rien n’a été débité.`,
    replaced: ({ amount, account }) =>
      `Le lien pour payer ${amount} pour le compte ${account} a été fermé et remplacé par un paiement plus récent.`,
    cancelled: ({ amount, account }) =>
      `Le lien pour payer ${amount} pour le compte ${account} a été annulé à votre demande. Rien n’a été débité.`,
    failed: ({ amount, account }) =>
      `Le lien pour payer ${amount} pour le compte ${account} n’a pas pu être créé.`,
  },
  refund: {
    summary: ({ amount, paid, how, account, day }) =>
      `Rembourser ${amount} sur les ${paid} payés ${how} pour le compte ${account} le ${day} (UTC) ?`,
    withCard: ({ card }) => `avec la carte ${card}`,
    byLink: 'par lien',
    toCard: ({ card }) => `sur la carte ${card}`,
    toLinkCard: 'sur la carte utilisée via le lien',
    refunded: ({ amount, to, account }) =>
      `Remboursement de ${amount} effectué ${to} pour le compte ${account}.`,
    failed: ({ amount, to, account }) =>
      `Le remboursement de ${amount} ${to} pour le compte ${account} n’a pas abouti.`,
    underWay: ({ amount, to, account }) =>
      `Le remboursement de ${amount} ${to} pour le compte ${account} est en cours.`,
    nothingRefunded: 'Rien n’a été remboursé.',
    sandbox: 'Remboursement de test : aucun argent n’a circulé.',
  },
  join: {
    summary: ({ group, amount, account }) =>
      `Rejoindre ${group} et ajouter sa cotisation de ${amount} au compte ${account} ?`,
    joined: ({ group, amount, account }) =>
      `Vous avez rejoint ${group}. Sa cotisation de ${amount} a été ajoutée au compte ${account}.`,
  },
  verification: {
    subject: 'Votre code',
    body: ({ code, minutes }) =>
      `Votre code est ${code}. Il sert une seule fois, pendant ${minutes} minutes, dans la conversation où vous l’avez demandé. Ne le donnez à personne d’autre. Si vous ne l’avez pas demandé, ignorez cet e-mail.`,
    sent: ({ email }) => `Si ${email} appartient à un membre, un code y est envoyé.`,
    verified: 'Votre identité est vérifiée pour cette conversation.',
  },
  refundFailures: {
    refused: 'Le service de paiement l’a refusé.',
    not_delivered: 'L’argent n’a pas pu être reversé sur la carte.',
  },
};
