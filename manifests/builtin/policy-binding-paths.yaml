# An invalid matchResources, whose path older servers misspell.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: invalid-match}
spec:
  policyName: absent
  validationActions: [Warn]
  matchResources: {matchPolicy: Similar}
