# Rules call the IP and CIDR libraries.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: samples.matrix.example.com
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Sample, plural: samples}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                text: {type: string, maxLength: 40}
              x-kubernetes-validations:
                - rule: "isIP(self.text)"
                - rule: "cidr('10.0.0.0/8').containsIP(ip(self.text))"
                - rule: "ip.isCanonical(self.text) && ip(self.text).family() == 4"
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: first
spec: {text: 10.1.2.3}
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: second
spec: {text: 10.01.2.3}
