; A barge carries crates along a canal. It can pass a lock only while the lock is open.
(define (domain canal)
  (:requirements :adl :action-costs :derived-predicates)
  (:types quay crate lock)
  (:predicates
    (moored ?q - quay)
    (on ?c - crate ?q - quay)
    (aboard ?c - crate)
    (reach ?from ?to - quay)
    (between ?l - lock ?from ?to - quay)
    (open ?l - lock)
    (blocked ?from ?to - quay))
  (:functions (total-cost) (miles ?from ?to - quay))

  (:derived (blocked ?from ?to - quay)
    (exists (?l - lock) (and (between ?l ?from ?to) (not (open ?l)))))

  (:action sail
    :parameters (?from ?to - quay)
    :precondition (and (moored ?from) (reach ?from ?to) (not (blocked ?from ?to)))
    :effect (and (not (moored ?from)) (moored ?to) (increase (total-cost) (miles ?from ?to))))

  (:action open-lock
    :parameters (?l - lock)
    :precondition (exists (?here ?there - quay) (and (moored ?here) (between ?l ?here ?there)))
    :effect (and (open ?l) (increase (total-cost) 3)))

  (:action load
    :parameters (?c - crate ?q - quay)
    :precondition (and (moored ?q) (on ?c ?q))
    :effect (and (not (on ?c ?q)) (aboard ?c) (increase (total-cost) 1)))

  (:action unload-all
    :parameters (?q - quay)
    :precondition (moored ?q)
    :effect (and
      (forall (?c - crate) (when (aboard ?c) (and (not (aboard ?c)) (on ?c ?q))))
      (increase (total-cost) 1))))
