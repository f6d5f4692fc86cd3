import type { Wording } from './wording.js';

// A model wrote this translation. Have a native speaker read it before you rely on it.
export const portuguese: Wording = {
  card: ({ brand, lastFour }) => `${brand} com final ${lastFour}`,
  sandboxSummary: '(Ambiente de testes: nenhum dinheiro é movimentado.)',
  payment: {
    summary: ({ amount, card, account }) =>
      `Cobrar ${amount} no cartão ${card} para a conta ${account}?`,
    repeatWarning: 'O mesmo valor foi pago recentemente nesta conta.',
    paid: ({ amount, card, account }) =>
      `Foram pagos ${amount} com o cartão ${card} para a conta ${account}.`,
    failed: ({ amount, card, account }) =>
      `O pagamento de ${amount} com o cartão ${card} para a conta ${account} não foi concluído.`,
    challenged: ({ amount, card, account }) =>
      `O pagamento de ${amount} com o cartão ${card} para a conta ${account} aguarda a sua confirmação no seu banco.`,
    unknown: ({ amount, card, account }) =>
      `Ainda não se sabe se o pagamento de ${amount} com o cartão ${card} para a conta ${account} foi concluído. Pergunte por ele antes de pagar novamente.`,
    bankLabel: 'Confirmar no seu banco',
    nothingCharged: 'Nada foi cobrado.',
    sandbox: 'Pagamento de teste: nenhum dinheiro foi movimentado.',
  },
  paymentFailures: {
    generic_decline: 'O cartão foi recusado.',
    insufficient_funds: 'O cartão foi recusado por saldo insuficiente.',
    expired_card: 'O cartão expirou.',
    incorrect_cvc: 'O código de segurança está incorreto.',
    authentication_required: 'O banco pediu a autenticação do titular do cartão, e ela falhou.',
    abandoned: 'O pagamento foi interrompido e cancelado.',
    cancelled: 'Foi cancelado a seu pedido.',
    card_number_refused: 'Não é possível aceitar números de cartão no chat.',
    expired: 'O link expirou.',
    replaced: 'O link foi fechado e substituído por um pagamento mais recente.',
    payment_method_spent: 'Esses dados do cartão já foram usados e precisam ser inseridos de novo.',
    gateway_refused: 'O serviço de pagamentos recusou o pedido.',
  },
  link: {
    label: ({ amount }) => `Pagar ${amount}`,
    ready: ({ amount, account }) =>
      `O link para pagar ${amount} da conta ${account} está pronto e aguarda o seu pagamento.`,
    notReady: ({ amount, account }) =>
      `O link para pagar ${amount} da conta ${account} ainda não está pronto.`,
    paid: ({ amount, account }) => `Foram pagos ${amount} por link para a conta ${account}.`,
    expired: ({ amount, account }) =>
      `O link para pagar ${amount} da conta ${account} expirou. Nada foi cobrado.`,
    replaced: ({ amount, account }) =>
      `O link para pagar ${amount} da conta ${account} foi fechado e substituído por um pagamento mais recente.`,
    cancelled: ({ amount, account }) =>
      `O link para pagar ${amount} da conta ${account} foi cancelado a seu pedido. Nada foi cobrado.`,
    failed: ({ amount, account }) =>
      `Não foi possível criar o link para pagar ${amount} da conta ${account}.`,
  },
  refund: {
    summary: ({ amount, paid, how, account, day }) =>
      `Reembolsar ${amount} dos ${paid} pagos ${how} para a conta ${account} em ${day} (UTC)?`,
    withCard: ({ card }) => `com o cartão ${card}`,
    byLink: 'por link',
    toCard: ({ card }) => `no cartão ${card}`,
    toLinkCard: 'no cartão usado no link',
    refunded: ({ amount, to, account }) =>
      `Foram reembolsados ${amount} ${to} para a conta ${account}.`,
    failed: ({ amount, to, account }) =>
      `O reembolso de ${amount} ${to} para a conta ${account} não foi concluído.`,
    underWay: ({ amount, to, account }) =>
      `O reembolso de ${amount} ${to} para a conta ${account} está a caminho.`,
    nothingRefunded: 'Nada foi reembolsado.',
    sandbox: 'Reembolso de teste: nenhum dinheiro foi movimentado.',
  },
  join: {
    summary: ({ group, amount, account }) =>
      `Entrar em ${group} e somar a taxa de ${amount} à conta ${account}?`,
    joined: ({ group, amount, account }) =>
      `Você entrou em ${group}. A taxa de ${amount} foi somada à conta ${account}.`,
  },
  verification: {
    subject: 'Seu código',
    body: ({ code, minutes }) =>
      `Seu código é ${code}. Ele vale uma única vez, por ${minutes} minutos, no chat em que você o pediu. Não o passe a mais ninguém. Se você não o pediu, ignore este e-mail.`,
    sent: ({ email }) => `Se ${email} pertencer a um membro, um código está a caminho.`,
    verified: 'Sua identidade está verificada para esta conversa.',
  },
  refundFailures: {
    refused: 'O serviço de pagamentos o recusou.',
    not_delivered: 'Não foi possível devolver o dinheiro ao cartão.',
  },
};
